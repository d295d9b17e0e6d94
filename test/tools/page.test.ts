import { cpSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import type { CaseResult } from "../../src/contract/check.js";
import { acceptCase, formatCheckHtml, loadSuite } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { breakCandidate, check, cli, configure, edit, enterFolder, enterProject } from "../suite/support/project.js";
import { oracle, read, record, VERIFY, write } from "../suite/support/project.js";
import { walkThrough } from "../suite/support/walk.js";
import { open, textsOf } from "./support/browser.js";

const SLOW = { timeout: 300_000 };
const HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>&amp;";
const ROWS = ".rows .name";
const containing = (text: string) => expect.stringContaining(text);

/** Two cases fail, of which one hangs, and one passes. */
async function enterRedProject(): Promise<void> {
  await enterProject();
  write({
    "suite/verify.asm": `; Is verify off?\n${VERIFY}`,
    "suite/verify.case.json": '{"screen":true}',
    "suite/waits/off.asm": "org 100h\nmov ah, 54h\nint 21h\ntest al, al\njnz $\nret\n",
  });
  await record();
  await cli(["check", "suite"]);
  await breakCandidate();
  expect((await cli(["check", "suite", "--html", "report.html"])).exitCode).toBe(1);
}

test("a red suite's page has the score, the history, the cause, and all about each case", SLOW, async () => {
  await enterRedProject();
  const page = await open("report.html");
  await textsOf(page, "h1").toEqual([containing("1 of 3 cases pass")]);
  await textsOf(page, ".axis span").toEqual([containing("3 of 3"), containing("1 of 3")]);
  await textsOf(page, ".counts .lost").toEqual([containing("2 lost")]);
  await textsOf(page, ".causes button").toEqual([containing("2 cases need 54h")]);
  await textsOf(page, ".cell.failing").toEqual(["54✕"]);

  await page.getByRole("link", { name: "verify.asm", exact: true }).click();
  await textsOf(page, ".lead").toEqual(["Is verify off?"]);
  await textsOf(page, "td.expected mark").toEqual(["0", "0"]);
  await textsOf(page, "td.actual mark").toEqual(["7", "7"]);
  await textsOf(page, "pre[aria-label=Source]").toEqual([containing("mov ah, 54h")]);
  expect([await page.locator(".screen image").count(), await page.locator(".screen .differs").count()]).toEqual([2, 2]);
  await page.getByLabel("Mark the cell that differs").uncheck();
  await textsOf(page, ".screen .differs").toEqual([]);

  for (const hash of ["", "#case=verify.asm", "#case=waits/off.asm"]) {
    const phone = await open("report.html", { hash, width: 360 });
    await phone.locator(hash ? "table" : ".rows").waitFor();
    expect(await phone.evaluate("document.documentElement.scrollWidth")).toBe(360);
    if (hash.includes("waits")) await textsOf(phone, "pre[aria-label=Post-mortem]").toEqual([containing("jne")]);
  }
});

test("the keyboard alone searches, filters, opens a case, steps on and comes back", SLOW, async () => {
  await enterRedProject();
  const page = await open("report.html");
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (selector: string): Promise<void> => {
    for (let left = 40; left > 0 && (await page.locator(`${selector}:focus`).count()) === 0; left--) await press("Tab");
  };
  await tabTo(".cell");
  await press("ArrowRight");
  await textsOf(page, ".caption").toEqual([containing("02h")]);
  await press("/", "5", "4", "h");
  await textsOf(page, ROWS).toEqual([containing("verify.asm"), containing("waits/off.asm")]);
  await press("ArrowDown", "Enter");
  await textsOf(page, "h1:focus").toEqual(["verify.asm"]);
  expect(page.url()).toContain("#search=54h&case=verify.asm");
  await press("j");
  await textsOf(page, "h1").toEqual(["waits/off.asm"]);
  await press("Escape");
  await textsOf(page, "a:focus .name").toEqual([containing("waits/off.asm")]);
  await press("/", "Control+a", "Backspace", "Tab", "Tab", "Tab", "Tab", "Space");
  await textsOf(page, ROWS).toEqual([containing("hello.bat")]);
  await tabTo(".causes button");
  await press("Enter");
  await textsOf(page, ".chip").toEqual([containing("cause: 54h")]);
  await textsOf(page, ROWS).toHaveLength(2);
});

test("markup in a guest's output, a source, a reason, a file's name or a link stays text", SLOW, async () => {
  await enterProject();
  const file = "<img src=x onerror=alert(2)> #1 &=%.asm";
  const source = `; ${HOSTILE}\n${VERIFY.replace("verify=", HOSTILE)}`;
  write({ [`suite/${file}`]: source, [`suite/${file.replace(".asm", ".case.json")}`]: '{"screen":true}' });
  await record();
  await breakCandidate();
  await acceptCase(oracle, loadSuite("suite"), file, { why: HOSTILE });
  write({ "report.html": await formatCheckHtml({ ...(await check({ details: true })), suite: HOSTILE }) });
  const page = await open("report.html", { hash: `#case=${encodeURIComponent(HOSTILE)}` });
  await textsOf(page, ".notice, .suite, .question").toEqual(expect.arrayContaining([HOSTILE, containing("no case <")]));
  await page.locator(".rows a", { hasText: file }).click();
  await textsOf(page, "h1, .lead, .message").toEqual([file, HOSTILE, HOSTILE]);
  await textsOf(page, "td.actual").toContain(`${HOSTILE}7`);
  await textsOf(page, ".screen text").toContain(`${HOSTILE.replaceAll(" ", "\xa0")}7`);
  expect(await page.locator("img, #page script").count()).toBe(0);
  expect(await page.title()).toContain(HOSTILE);
});

test("with 5,000 cases, only the first rows are drawn, and any case can be found and linked to", SLOW, async () => {
  await enterProject();
  await breakCandidate();
  const report = await check({ details: true });
  const results = Array.from({ length: 5000 }, (_, at): CaseResult => ({
    ...structuredClone(report.results[at % 2]!),
    file: `many/case-${at}.asm`,
  }));
  write({ "report.html": await formatCheckHtml({ ...report, results, passed: 2500, total: 5000 }) });
  const page = await open("report.html");
  await textsOf(page, ROWS).toHaveLength(100);
  await page.getByRole("button", { name: "Show more" }).click();
  await textsOf(page, "a:focus .name").toEqual([containing("case-201.asm")]);
  await page.getByRole("searchbox").fill("case-4998");
  await textsOf(page, ROWS).toEqual([containing("case-4998.asm")]);
  await textsOf(await open("report.html", { hash: "#case=many/case-4999.asm" }), "td.actual").toEqual(["verify=7"]);
});

test("a suite with no candidate has one side, and a build that fails has its output", SLOW, async () => {
  await enterRedProject();
  configure({ candidate: undefined });
  expect((await cli(["check", "suite", "--html", "alone.html"])).exitCode).toBe(0);
  await textsOf(await open("alone.html", { hash: "#case=verify.asm" }), "th, figcaption").toEqual(
    Array(2).fill("freedos, the reference"),
  );
  configure({ build: ["echo no such label; exit 1"] });
  expect((await cli(["check", "suite", "--html", "broken.html"])).exitCode).toBe(1);
  const page = await open("broken.html");
  await textsOf(page, ".notice").toEqual([containing("The build failed")]);
  await page.locator(".rows a").click();
  await textsOf(page, "pre").toEqual([containing("no such label")]);
});

test("the manual's commands and its library example write their pages", SLOW, async () => {
  cpSync(packagePath("examples", "kernel"), enterFolder({ "node_modules/.keep": "" }), { recursive: true });
  symlinkSync(packagePath(), "node_modules/dos-oracle");
  const { shown, printed } = await walkThrough(packagePath("docs", "report.md"));
  expect(printed).toBe(shown);
  const merged = await open("all.html", { hash: "#case=files/read.asm" });
  await textsOf(merged, "th").toEqual(["freedos, the reference", "the candidate"]);

  await cli(["check", "oracle", "--no-build", "--merge", "shard-1.json", "--html", "half.html"]);
  const half = await open("half.html");
  await textsOf(half, ".notice").toEqual([containing("shard 2/2: It is missing"), containing("Partial run")]);
  await textsOf(half, ".aside .pill").toEqual(["The check fails"]);

  const [, example = ""] = /```js\n(.*?)```/s.exec(read(packagePath("docs", "report.md"))) ?? [];
  write({ "example.mjs": example, "report.html": "" });
  // The build calls dos-oracle, which only the walk has on its PATH.
  edit("oracle/oracle.json", /"build": .*/, '"build": []');
  await execa(process.execPath, ["example.mjs"]);
  await textsOf(await open("report.html"), ".aside .pill").toEqual(["The check passes"]);
});

test("the coverage page has the source, and the keyboard goes to the lines that no case runs", SLOW, async () => {
  await enterProject();
  const source = read(packagePath("test/suite/support/driver.asm")).replace("mov al, ANSWER", `$& ; ${HOSTILE}`);
  write({ "kernel/driver.asm": `%define ANSWER 7\n${source.replace("cmp ah, GET_VERIFY", "cmp ah, 0F0h")}` });
  await cli(["build", "kernel/driver.asm", "-o", "kernel/driver.sys", "-l", "kernel/driver.lst"]);
  const config = JSON.parse(read("suite/oracle.json"));
  config.candidate.symbols = "../kernel/driver.lst";
  write({ "suite/oracle.json": JSON.stringify(config) });
  expect((await cli(["coverage", "suite", "--html", "coverage.html"])).exitCode).toBe(0);
  const page = await open("coverage.html");
  for (const key of ["/", "d", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await textsOf(page, ".unreached").toEqual([containing(HOSTILE), containing("iret")]);
  await textsOf(page, ".partial").toEqual([containing("jne .chain")]);
  await page.keyboard.press("j");
  await textsOf(page, ".line:focus").toEqual([containing("mov al, ANSWER")]);
});
