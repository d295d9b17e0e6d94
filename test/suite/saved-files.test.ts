import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { loadSuite, readRecording } from "../../src/suite/index.js";
import { check, configure, enterProject, failures, read, record, write } from "./support/project.js";

const SAVED = {
  "UTF-16LE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "Ctrl-Z and padding": (text: string) => `${text}\x1a\0\0left over`,
};

test.each(Object.entries(SAVED))("oracle.json, options and recordings may be saved with %s", async (_, save) => {
  await enterProject();
  write({ "suite/hello.bat": "@ECHO %1", "suite/hello.case.json": '{ "args": "é" }' });
  await record();
  for (const file of ["oracle.json", "hello.case.json", "hello.freedos.transcript"]) {
    write({ [`suite/${file}`]: save(read(`suite/${file}`)) });
  }
  expect(await failures()).toEqual({});
  expect(readRecording("suite/hello.freedos.transcript")?.output).toContain("é");
});

test("options and recordings belong to their case in any letter case, and two for one case are refused", async () => {
  await enterProject();
  write({ "suite/hello.bat": "@ECHO %1", "suite/HELLO.CASE.JSON": '{ "args": "given" }' });
  renameSync("suite/hello.freedos.transcript", "suite/HELLO.FREEDOS.TRANSCRIPT");
  await record();
  expect([await failures(), readRecording("suite/HELLO.FREEDOS.TRANSCRIPT")?.output]).toEqual([
    {},
    expect.stringContaining("given"),
  ]);
  write({ "suite/hello.case.json": "{}" });
  expect(() => loadSuite("suite")).toThrow("HELLO.CASE.JSON and hello.case.json differ only in letter case");
});

test("a case whose incbin text has other line ends fails with that as the cause, and only then", async () => {
  await enterProject();
  write({ "suite/data.asm": 'ret\nincbin "a.txt"\nincbin "b.txt"', "suite/a.txt": "a\n", "suite/b.txt": "b\r\n" });
  await record();
  const message = async () => (await check({ filter: "data" })).results[0]?.failure?.message;
  write({ "suite/a.txt": "a\r\n" });
  expect(await message()).toMatch(/^The line ends of a\.txt, which incbin .*core\.autocrlf.*\.gitattributes/);
  write({ "suite/a.txt": "other\r\n" });
  expect(await message()).toMatch(/^The case has changed since/);
});

test("a case may be saved as UTF-16, and a batch file with a typographic quote is refused", async () => {
  await enterProject();
  write({
    "suite/verify.asm": SAVED["UTF-16BE"](read("suite/verify.asm")),
    "suite/hello.bat": SAVED["UTF-16LE"](read("suite/hello.bat")),
    "suite/quote.bat": "@ECHO it’s",
  });
  expect(await failures()).toEqual({ "quote.bat": "bad-case" });
  expect((await check({ filter: "quote" })).results[0]?.failure?.message).toContain("’");
});

test("a recorded batch file, a fixture and a candidate's CONFIG.SYS keep the UTF-8 of what code page 437 lacks", async () => {
  await enterProject();
  const recording = read("suite/hello.freedos.transcript");
  configure({ fixtures: ["data"] });
  write({
    "suite/quote.bat": "@ECHO it’s\n@OTHER",
    "suite/quote.freedos.transcript": recording,
    "suite/data/other.bat": "@ECHO —",
    "kernel/config.sys": "ECHO —\nDEVICE=C:\\DRIVER.SYS\n",
  });
  await record();
  expect(await failures()).toEqual({});
  expect(Buffer.from(readRecording("suite/quote.freedos.transcript")!.outputBase64, "base64").toString()).toMatch(
    /it’s\s+—/,
  );
});
