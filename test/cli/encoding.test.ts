import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { scratchFolder } from "../support/scratch.js";

const PRINTS = 'org 100h\nmov dx, text\nmov ah, 9\nint 21h\nret\ntext:\n%include "text.inc"\n';
const bytes = (text: string) => Buffer.from(text, "latin1");

test("a byte in a comment never changes what a program prints", async () => {
  const cwd = scratchFolder({ "a.asm": PRINTS, "text.inc": bytes('db "\xc3\xa9$"\n; \x82\n') });
  const { stdout, stderr, exitCode } = await cli(["probe", "a.asm"], { cwd });
  expect([stdout, exitCode]).toEqual(["", 125]);
  expect(stderr).toMatch(/Line 2 of \S*text\.inc is not UTF-8 text\..* --encoding cp437/);
});

test("--encoding covers a source, its includes, a batch file and CONFIG.SYS, and no file that is copied", async () => {
  const cwd = scratchFolder({
    "a.asm": PRINTS,
    "text.inc": bytes('db "\xe9$"'),
    "go.bat": bytes("@ECHO OFF\nECHO \xe9%A%\nTYPE DATA.TXT"),
    "my.sys": bytes("SET A=\xfc"),
    "data.txt": bytes("\xe9"),
  });
  const run = async (line: string) => (await cli([...line.split(" "), "--encoding", "windows-1252"], { cwd })).stdout;
  expect(await run("probe a.asm")).toBe("é");
  expect(await run("exec go.bat --config-sys my.sys --file data.txt")).toBe("éü\nΘ");
  await run("build a.asm -o a.com");
  expect([...readFileSync(join(cwd, "a.com")).subarray(-2)]).toEqual([0x82, 0x24]);
});
