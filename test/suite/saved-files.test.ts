import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { loadSuite, readRecording } from "../../src/suite/index.js";
import { check, cli, configure, enterProject, failures, read, record, write } from "./support/project.js";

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

test("a case's encoding comes from its options, else from oracle.json, and saving it in another is no change", async () => {
  await enterProject();
  write({
    "suite/a.bat": Buffer.from("@ECHO OFF\nECHO \x82", "latin1"),
    "suite/b.bat": Buffer.from("@ECHO OFF\nECHO \xe9", "latin1"),
  });
  expect((await check({ filter: "a.bat" })).results[0]?.failure?.message).toMatch(
    /Line 2 of suite.a\.bat .*"encoding"/,
  );
  expect((await cli(["diff", "--suite", "suite", "suite/a.bat", "--encoding", "cp437"])).exitCode).toBe(0);
  configure({ encoding: "cp437" });
  write({ "suite/b.case.json": '{ "encoding": "windows-1252" }' });
  await record();
  for (const name of "ab") expect(readRecording(`suite/${name}.freedos.transcript`)?.output).toBe("é\n");
  expect((await cli(["diff", "--suite", "suite", "suite/b.bat"])).exitCode).toBe(0);
  write({ "suite/b.bat": "@ECHO OFF\nECHO é", "suite/b.case.json": '{ "encoding": "utf-8" }' });
  expect(await failures()).toEqual({});
});

test("a fixture and a candidate's CONFIG.SYS are not decoded", async () => {
  await enterProject();
  configure({ fixtures: ["data"] });
  write({
    "suite/calls.bat": "@ECHO OFF\nOTHER",
    "suite/data/other.bat": Buffer.from("@ECHO OFF\nECHO \x82\n", "latin1"),
    "kernel/config.sys": Buffer.from("ECHO \x82\nDEVICE=C:\\DRIVER.SYS\n\x1a", "latin1"),
  });
  await record();
  expect([await failures(), readRecording("suite/calls.freedos.transcript")?.output]).toEqual([{}, "é\n"]);
});
