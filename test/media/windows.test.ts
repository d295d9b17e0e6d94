import { describe, expect, test } from "vitest";
import type { Request } from "../../src/contract/request.js";
import { makesAnswerWrong } from "../../src/contract/caveats.js";
import { filesOnDisks, softwareOracle, textOf, type Files } from "./jobs.js";
import { ANSWERS, withXms, type Image } from "./products.js";

const { run, job } = await softwareOracle();
const SLOW = { timeout: 600_000 };

const alt = (key: string): { key: string } => ({ key: `Alt+${key}` });
const SETUPS = {
  // No printers, applications or documents; then the changes to CONFIG.SYS, and back to DOS.
  windows30: { line: "SETUP", input: ["\n\n\n", alt("P"), alt("A"), alt("D"), "\n\n\n", alt("D")] },
  windows31: { line: "SETUP /H:ANSWERS.SHH", input: [] },
};
type Version = keyof typeof SETUPS;

const installed: Partial<Record<Version, Promise<Files>>> = {};

/** The folder WINDOWS, as its own Setup leaves it on MS-DOS. */
async function install(version: Version): Promise<Files> {
  const { line, input } = SETUPS[version];
  const files = { ...(await filesOnDisks(version, "DISKS\\")), "DISKS\\ANSWERS.SHH": ANSWERS };
  const request = { configSys: withXms("msdos622"), files, commands: ["CD DISKS", line], input };
  return (await job("msdos622", { ...request, collect: ["WINDOWS\\**"] })).files;
}

async function start(version: Version, image: Image, line: string): Promise<Request> {
  const files = await (installed[version] ??= install(version));
  // MS-DOS's own Setup puts this in the root, where Windows 3.0 needs it in enhanced mode.
  const prepare = image === "msdos622" ? ["COPY DOS\\WINA20.386"] : [];
  return { configSys: withXms(image), files, commands: [...prepare, "CD WINDOWS", line] };
}

describe.each([
  ["3.0", "windows30", "msdos622", ["/R", "/S", "/3"]],
  ["3.0", "windows30", "drdos6", ["/R", "/S", "/3"]],
  ["3.1", "windows31", "msdos622", ["/S", "/3"]],
  ["3.1", "windows31", "drdos6-1992", ["/S", "/3"]],
] as const)("Windows %s (%s) on %s", (_, version, image, modes) => {
  test.each(modes)("Notepad saves a file under WIN %s", SLOW, async (mode) => {
    const input = ["Typed", alt("F"), "sC:\\OUT.TXT\n", alt("F4"), alt("F4"), "\n"];
    const request = await start(version, image, `WIN ${mode} NOTEPAD`);
    expect(textOf(await job(image, { ...request, input, collect: ["OUT.TXT"] }), "OUT.TXT")).toBe("Typed");
  });
});

test("Windows 3.1 shows its own error in standard mode on DR DOS 6.0 of 1991", SLOW, async () => {
  const request = await start("windows31", "drdos6", "WIN /S");
  const { outcome, screen, caveats } = await run("drdos6", { ...request, screen: true, timeLimitMs: 20_000 });
  expect(screen?.lines.join("\n")).toContain("Fault in MS-DOS Extender");
  expect([outcome, caveats.filter(makesAnswerWrong)]).toEqual(["completed", []]);
});

test.each(["/S", "/3"])("under WIN %s, the mouse picks Exit in Notepad after a long wait", SLOW, async (mode) => {
  const click = [{ mouse: { buttons: ["left" as const] } }, { mouse: {} }, { wait: 500 }];
  const toFile = [{ mouse: { dx: -2000, dy: -2000 } }, { mouse: { dx: 15, dy: 20 } }];
  const first = [{ wait: 40_000 }, ...toFile, ...click, { checkpoint: "menu" }];
  const request = await start("windows31", "msdos622", `WIN ${mode} NOTEPAD`);
  const begun = await run("msdos622", { ...request, input: first, timeLimitMs: 3000 });
  // Windows ends only if Notepad has gone, so that these keys reach Program Manager.
  const input = [...first, { mouse: { dy: 74 } }, ...click, alt("F4"), "\n"];
  const whole = await job("msdos622", { ...request, input, timeLimitMs: 3000 });
  expect(whole.checkpoints).toEqual(begun.checkpoints);
  expect(await job("msdos622", { ...request, input, timeLimitMs: 3000, trace: true })).toMatchObject(whole);
});
