import { readFileSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/support/paths.js";
import { CLI } from "../support/cli.js";
import { probe } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";
import { filesOnDisks, softwareOracle } from "./jobs.js";
import { filesOf } from "./sets.js";

const { job } = await softwareOracle();
const SLOW = { timeout: 600_000 };
/** The page's names for the disks of `word5`, in their order there. */
const WORD_DISKS = ["util1", "util2", "util3", "prog1", "prog2", "printers", "spell"];

describe.each(["drdos6", "msdos622"] as const)("on %s", (image) => {
  test("SideKick pops up for a key that is held", async () => {
    const input = [
      ...[{ wait: 2000 }, { key: "Ctrl+Alt", holdMs: 200 }, { waitFor: "NotePad" }],
      ...[{ key: "Escape" }, { wait: 500 }, { checkpoint: "closed" }, "x"],
    ];
    const { checkpoints } = await job(image, {
      files: await filesOnDisks("sidekick"),
      commands: ["SK", "PAUSE"],
      input,
    });
    expect(checkpoints?.[0]?.screen.lines.join()).not.toContain("NotePad");
  });

  test("Microsoft's driver gives a program the mouse's counts and its button", async () => {
    const source = probe(
      'xor ax,ax / int 33h / w: mov ax,3 / int 33h / test bx,bx / jz w / mov ax,0Bh / int 33h / show "mouse", bx, cx, dx',
    );
    const input = [{ mouse: { dx: 300, dy: -32 } }, { mouse: { buttons: ["right" as const] } }];
    const files = { "MOUSE.COM": (await filesOnDisks("mouse6"))["MOUSE.COM"]! };
    const { steps } = await job(image, { files, commands: ["MOUSE"], source, input });
    // This driver counts each of a PS/2 mouse's steps twice.
    expect(steps[1]?.output).toBe("mouse: BX=0002 CX=0258 DX=FFC0\n");
  });
});

test("ViewMAX takes its first key after a wait, and exits from its menu", async () => {
  const drives = { A: { size: "360K" }, B: { size: "360K" } };
  const input = [{ wait: 6000 }, { checkpoint: "desktop" }, { key: "Alt+F" }, { checkpoint: "menu" }, "x"];
  const { checkpoints = [] } = await job("drdos6", { drives, commands: ["VIEWMAX"], input, timeLimitMs: 10_000 });
  expect(new Set(checkpoints.map(({ screenshot }) => screenshot?.base64)).size).toBe(2);
});

test("docs/programs.md takes Word from its floppies to a failure", SLOW, async () => {
  const page = readFileSync(packagePath("docs", "programs.md"), "utf8");
  const blocks = (language: string): string[] =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, lines]) => lines!);
  const disks = filesOf("word5").map((file, index) => [`${WORD_DISKS[index]}.img`, readFileSync(file)]);
  const written = { "suite/letter.case.json": blocks("json")[0], "norename.asm": blocks("nasm")[0] };
  const cwd = scratchFolder({ ...Object.fromEntries(disks), ...written });
  const bash = (script: string) =>
    execa("bash", ["-ec", `dos-oracle() { "$NODE" "$CLI" "$@"; }\n${script}`], {
      cwd,
      env: { NODE: process.execPath, CLI },
    });
  await job("drdos6", { commands: ["VER"] });
  const { stdout } = await bash(blocks("sh").join(""));
  const shown = blocks("text").flatMap((text) => text.split("\n"));
  for (const line of shown.filter((each) => each.trim() !== "...")) expect(stdout).toContain(line);

  expect((await bash("dos-oracle run --image word 'DIR WORD5\\WORD.EXE'")).stdout).toMatch(/WORD +EXE +622428/);
  await bash(`echo '{ "format": 1, "reference": "drdos6", "candidate": "freedos" }' > suite/oracle.json`);
  expect((await bash("dos-oracle check suite")).stdout).toContain("2 of 2 cases pass");
});
