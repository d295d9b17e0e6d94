import { cpSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatUpgrade, loadSuite, readRecording, requestOf, upgradeSuite } from "../../src/index.js";
import { listFiles } from "../../src/suite/layout.js";
import { packagePath } from "../../src/support/paths.js";
import { check, cli, edit, enterFolder, failures, read, record, write } from "../suite/support/project.js";
import { scratchFolder } from "../support/scratch.js";

/** Release 0.2.0 recorded it, from files in code page 437, UTF-8 and UTF-16. */
const TEXT_SUITE = packagePath("test", "compat", "0.2.0", "text-suite");

/** With `cases`, only those and what they share. */
function enterSuite(...cases: string[]): void {
  enterFolder();
  cpSync(TEXT_SUITE, "suite", { recursive: true });
  const isKept = (file: string) =>
    /^(fixtures|oracle|shared)/.test(file) || cases.some((name) => file.startsWith(`${name}.`));
  if (cases.length > 0) for (const file of listFiles("suite")) if (!isKept(file)) rmSync(`suite/${file}`);
}

const contents = () =>
  Object.fromEntries(listFiles("suite").map((file) => [file, readFileSync(`suite/${file}`, "latin1")]));
const upgrade = () => upgradeSuite("suite");

test.each([
  ["a hang", /^outcome: .*/m, "outcome: timeout", { outcome: ["completed", "timeout"] }],
  ["a failed set-up", /^exit: .*/m, "exit: 99 (normal)", { exitCode: [3, 99] }],
])("%s on one reference alone gets a require that fits both", async (_, line, edited, require) => {
  enterFolder();
  cpSync(packagePath("test", "compat", "0.2.0", "project"), ".", { recursive: true });
  write({ "suite/addresses.other.transcript": read("suite/addresses.freedos.transcript").replace(line, edited) });
  await upgrade();
  expect(JSON.parse(read("suite/addresses.case.json")).require).toEqual(require);
  expect(await failures({ filter: "addresses" })).toEqual({});
  expect((await upgrade()).edits).toEqual([]);
});

test("an upgrade declares the encodings, keeps every answer, and does nothing the second time", async () => {
  enterSuite();
  const before = contents();
  const { ok, edits, recordings } = await upgrade();
  expect([ok, recordings.length]).toEqual([true, 17]);
  expect(Object.fromEntries(edits.map(({ file, message }) => [file, message]))).toEqual({
    ...Object.fromEntries(
      ["batch437", "all-437", "corners", "cp437", "given", "mixed", "stray"].map((name) => [
        `${name}.case.json`,
        'declared "encoding": "cp437"',
      ]),
    ),
    "unmarked16.case.json": 'declared "encoding": "utf-16le"',
    "long-loop.asm": "added the macros with which its short jumps reach",
    "options.case.json": "saved as UTF-8",
    "mixed.asm": "saved as UTF-8 with a byte order mark",
    "fixtures/utf8.bat": "saved as DOS was given it",
  });
  expect(read("suite/cp437.case.json")).toBe('{\n  "encoding": "cp437",\n  "timeLimitMs": 5000\n}\n');
  const after = contents();
  const answer = (text = "") => text.slice(text.indexOf("\ndigest: "));
  for (const file of recordings) expect(answer(after[file])).toBe(answer(before[file]));
  expect(await failures()).toEqual({});
  expect([formatUpgrade(await upgrade()), contents()]).toEqual(["There is nothing to upgrade.", after]);

  // As if it had been stopped before it wrote the recordings.
  for (const file of recordings.slice(1)) write({ [`suite/${file}`]: Buffer.from(before[file]!, "latin1") });
  expect([(await upgrade()).edits, contents()]).toEqual([[], after]);
});

describe("sources as people save them", () => {
  function enterSources(): void {
    enterFolder();
    cpSync(packagePath("test", "compat", "0.2.0", "sources-suite"), "suite", { recursive: true });
  }

  test("CR CR LF, a loop that no kit keeps in range, and an include that is data too all keep their answers", async () => {
    enterSources();
    rmSync("suite/two", { recursive: true });
    const before = contents();
    expect([(await upgrade()).problems, await failures()]).toEqual([[], {}]);
    expect(contents()["text.inc"]).toBe(before["text.inc"]);
  });

  test("a case that an edit of another's include changes is a problem", async () => {
    enterSources();
    const { problems } = await upgrade();
    expect(problems.map(({ file }) => file)).toEqual(["data.asm"]);
    expect(Object.keys(await failures())).toEqual(["data.asm"]);
  });
});

test("whatever would ask an old suite's cases says to upgrade it, and writes nothing", async () => {
  enterSuite("utf8", "cp437");
  const [before, suite] = [contents(), loadSuite("suite")];
  for (const ask of [check, () => record({ update: true }), () => requestOf(suite, suite.cases[0]!)]) {
    await expect(ask()).rejects.toThrow("has recordings of an earlier release. Run: dos-oracle upgrade suite");
  }
  expect([contents(), readRecording("suite/utf8.freedos.transcript")?.output]).toEqual([before, "é"]);
});

describe("an upgrade vouches for nothing that was changed", () => {
  test.each<[string, () => void]>([
    ["the source", () => edit("suite/mixed.asm", "; é", "; e")],
    ["an include", () => write({ "suite/shared.inc": 'db "ü$" ; new\n' })],
    ["the options", () => write({ "suite/mixed.case.json": '{ "args": "new" }' })],
    ["a fixture", () => write({ "suite/fixtures/new.txt": "" })],
    ["the recording's hash", () => edit("suite/mixed.freedos.transcript", /(?<=requestSha256: )./, "x")],
  ])("%s", async (_, change) => {
    enterSuite("mixed");
    change();
    const { ok, problems } = await upgrade();
    expect([ok, problems]).toMatchObject([false, [{ message: expect.stringContaining("has changed since") }]]);
    const after = contents();
    expect([(await upgrade()).recordings, contents()]).toEqual([[], after]);
    expect((await failures())["mixed.asm"]).toMatch(/case-changed|bad-case/);
  });

  test("an encoding that was declared since", async () => {
    enterSuite("cp437");
    write({ "suite/cp437.case.json": '{ "timeLimitMs": 5000, "encoding": "windows-1251" }' });
    await upgrade();
    expect(await failures()).not.toEqual({});
    expect(read("suite/cp437.case.json")).toContain("1251");
  });

  test.each([
    ["é", "e"],
    [/(?<=digest: )./, "x"],
  ])("the recording's answer: %s", async (from, to) => {
    enterSuite("utf8");
    edit("suite/utf8.freedos.transcript", from, to);
    await upgrade();
    expect((await check()).results[0]?.failure?.message).toMatch(/^The recording was edited/);
  });

  test("and once the change is undone, another upgrade restores the recording", async () => {
    enterSuite("cp437", "utf8");
    edit("suite/utf8.asm", "ret", "nop\nret");
    rmSync("suite/cp437.asm");
    expect((await upgrade()).problems).toHaveLength(2);
    for (const file of ["cp437.asm", "utf8.asm"]) cpSync(`${TEXT_SUITE}/${file}`, `suite/${file}`);
    expect([(await upgrade()).ok, await failures()]).toEqual([true, {}]);
  });
});

test("a case that has no recording yet gets its encoding too, but only in an old suite", async () => {
  enterSuite("utf8", "cp437");
  rmSync("suite/cp437.freedos.transcript");
  expect((await upgrade()).edits).toContainEqual({ file: "cp437.case.json", message: 'declared "encoding": "cp437"' });
  cpSync("suite/cp437.asm", "suite/new.asm");
  expect((await upgrade()).edits).toEqual([]);
});

test("the command needs no image, takes recordings with CRLF, and exits 1 for a problem", async () => {
  enterSuite("utf8");
  const text = read("suite/utf8.freedos.transcript").replaceAll("\n", "\r\n");
  write({
    "suite/utf8.dr.dos.transcript": text,
    "suite/oracle.json": read("suite/oracle.json").replace("freedos", "dr.dos"),
  });
  const run = () => cli(["upgrade", "suite"], { env: { DOS_ORACLE_HOME: scratchFolder() } });
  expect(await run()).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Upgraded 2 recordings\./m) });
  expect(read("suite/utf8.dr.dos.transcript")).toBe(read("suite/utf8.freedos.transcript").replaceAll("\n", "\r\n"));
  write({ "suite/gone.freedos.transcript": text });
  expect(await run()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("It has no case.") });
});
