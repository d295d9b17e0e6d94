import { existsSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatGate, runGate } from "../../src/agent/index.js";
import { acceptCase, formatCheck, formatJunit, loadSuite } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { breakCandidate, check, cli, commit, configure, driver, edit, enterProject } from "./support/project.js";
import { VERIFY, failures, oracle, read, record, write } from "./support/project.js";

const ACCEPTED = "suite/verify.freedos.accepted";
const WHY = "Ours has <7> & more";
const SCORE = "2 of 2 cases pass on freedos and the candidate: 1 agree, 1 differ on purpose.";

const accept = (name = "verify.asm", why = WHY) => acceptCase(oracle, loadSuite("suite"), name, { why });

async function enterAccepted(): Promise<void> {
  await enterProject();
  await breakCandidate();
  await accept();
}

/** Runs these lines only where the verify flag is not 0, which is on the broken candidate. */
const onCandidate = (lines: string): string =>
  `%include "probe.inc"\ndos 54h\ntest al, al\njz done\n${lines}\ndone: say "done"\n`;

test("the command pins the candidate's answer and the reason, in a file that can be reviewed", async () => {
  await enterProject();
  await breakCandidate();
  const { stdout, exitCode } = await cli(["accept", "suite", "suite/verify.asm", "--why", WHY]);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^accepted verify\.asm\n.*-verify=0\n *\+verify=7\n/s)]);
  expect(read(ACCEPTED).replace(/[\da-f]{64}/g, "HASH")).toBe(
    `format: 1\nwhy: ${WHY}\nrequestSha256: HASH\nreferenceDigest: HASH\noutcome: completed\nexit: 0 (normal)\n---\nverify=7\n`,
  );
  expect(await cli(["check", "suite"])).toMatchObject({ exitCode: 0, stdout: `${SCORE}\n` });
});

test("the score counts it apart in JSON and JUnit, where it is not skipped", async () => {
  await enterAccepted();
  const report = await check();
  expect(report).toMatchObject({ ok: true, passed: 2, accepted: 1, results: [{}, { accepted: { why: WHY } }] });
  expect(formatCheck(report, { verbose: true })).toBe(`${SCORE}\nverify.asm differs on purpose: ${WHY}`);
  const xml = formatJunit(report);
  expect(xml).toContain("It differs on purpose: Ours has &lt;7&gt; &amp; more");
  expect([xml.includes(SCORE), /<(skipped|failure)/.test(xml)]).toEqual([true, false]);
});

test("an acceptance holds with CRLF, and with a reason of several lines", async () => {
  await enterAccepted();
  await accept("VERIFY", "One\n---\nverify=1");
  write({ [ACCEPTED]: read(ACCEPTED).replaceAll("\n", "\r\n") });
  expect((await check()).results[1]).toEqual({ file: "verify.asm", accepted: { why: "One\n---\nverify=1" } });
});

describe("an acceptance fails", () => {
  test.each<[string, () => unknown, string, string]>([
    [
      "once the candidate agrees again",
      async () => write({ "kernel/driver.sys": await driver() }),
      "bad-acceptance",
      `agrees with the recording again. If that is meant, a person must delete ${ACCEPTED}`,
    ],
    ["once the candidate's answer changes", () => breakCandidate(8), "candidate-differs", "-verify=7\n    +verify=8"],
    [
      "once the case changes, though neither answer does",
      () => (write({ "suite/verify.asm": `${VERIFY}nop\n` }), record()),
      "candidate-differs",
      "The case has changed since the candidate's answer was accepted.",
    ],
    [
      "once the reference's answer is another",
      () => edit(ACCEPTED, /referenceDigest: ./, "referenceDigest: x"),
      "candidate-differs",
      "The reference's answer has changed",
    ],
    [
      "if the reference no longer gives its recording",
      () => edit("suite/verify.freedos.transcript", "verify=0", "verify=7"),
      "reference-differs",
      "The recording was edited",
    ],
    ["if it has no reason", () => edit(ACCEPTED, WHY, ""), "bad-acceptance", 'Its line 2 must be "why:"'],
    [
      "if it has a later format",
      () => edit(ACCEPTED, "format: 1", "format: 2"),
      "bad-acceptance",
      "a newer dos-oracle",
    ],
  ])("%s", async (_, change, kind, text) => {
    await enterAccepted();
    await change();
    const report = await check();
    expect(report).toMatchObject({ ok: false, accepted: 0, results: [{}, { failure: { kind } }] });
    expect(formatCheck(report)).toContain(text);
  });

  test("if it has no case", async () => {
    await enterAccepted();
    renameSync(ACCEPTED, "suite/gone.freedos.accepted");
    expect(await failures()).toEqual({ "verify.asm": "candidate-differs", "gone.freedos.accepted": "no-case" });
  });

  test("if the case comes to require what the candidate does not do", async () => {
    await enterProject();
    await breakCandidate();
    write({ "suite/own.asm": onCandidate("finish 1") });
    await record();
    await accept("own");
    configure({ require: { exitCode: 0 } });
    expect(formatCheck(await check({ filter: "own" }))).toContain("but the candidate's run ends with exit code 1");
  });
});

test.each([
  [
    "a file's content",
    'mov [byte_], al\nmake_file "LOG", "x"\ndos 3D01h, dx="LOG"\ndos 40h, bx=ax, cx=1, dx=byte_\ndos 3Eh\njmp done\nbyte_: db 0',
    /^effect: boot disk\\LOG: file, 1 bytes/m,
  ],
  [
    "text on the screen",
    "mov bx, 0B800h\nmov es, bx\nadd al, '0'\nmov [es:24*160], al",
    /^screen-only: candidate \|7$/m,
  ],
])("an acceptance pins %s", async (_, lines, pinned) => {
  await enterProject();
  await breakCandidate();
  write({ "suite/own.asm": onCandidate(lines) });
  await record();
  await accept("own");
  expect([read("suite/own.freedos.accepted"), await failures({ filter: "own" })]).toEqual([
    expect.stringMatching(pinned),
    {},
  ]);
  await breakCandidate(8);
  expect(await failures({ filter: "own" })).toEqual({ "own.asm": "candidate-differs" });
});

test("an acceptance pins damage, and covers no other", async () => {
  const wreck = async (...vectors: number[]): Promise<void> => {
    const fault = vectors.map((vector) => `inc word [${vector} * 4]`).join("\n");
    const template = read(packagePath("test", "core", "faulty-driver.asm"));
    const source = `FAULTY equ 54h\n%macro fault 0\npush 0\npop ds\n${fault}\n%endmacro\n${template}`;
    write({ "kernel/driver.sys": Buffer.from((await oracle.assemble({ source })).base64, "base64") });
  };
  await enterProject();
  await wreck(0x60);
  await accept();
  expect([read(ACCEPTED), await failures()]).toEqual([expect.stringContaining("\ndamage: vector, 60h\n"), {}]);
  await wreck(0x60, 0x61);
  expect(formatCheck(await check())).toContain("+damage: vector, 61h");
});

test("masks apply to an accepted answer", async () => {
  await enterProject();
  await breakCandidate();
  write({ "suite/own.asm": onCandidate('show "ours", al'), "suite/own.case.json": '{ "masks": ["AL=.."] }' });
  await record();
  await accept("own");
  await breakCandidate(8);
  expect(await check({ filter: "own" })).toMatchObject({ ok: true, accepted: 1 });
});

test.each<[string, () => unknown, string]>([
  ["a candidate that agrees", async () => write({ "kernel/driver.sys": await driver() }), "agrees with the recording"],
  ["a case with no recording", () => rmSync("suite/verify.freedos.transcript"), "has no recording"],
  ["a name that is no case", () => rmSync("suite/verify.asm"), 'has no case "verify.asm"'],
  ["a suite with no candidate", () => configure({ candidate: undefined }), "has no candidate"],
  ["a candidate that does not boot", async () => write({ "kernel/driver.sys": await driver("HANG") }), "does not boot"],
  [
    "a run that was cut off",
    () => (
      write({ "suite/verify.asm": onCandidate("jmp $"), "suite/verify.case.json": '{ "timeLimitMs": 50 }' }),
      record()
    ),
    "The candidate's run was cut off (timeout)",
  ],
  [
    "a set-up that failed",
    () => (write({ "suite/verify.asm": onCandidate('must 3D00h, dx="NONE"') }), record()),
    "set-up failed on the candidate",
  ],
])("accept refuses %s", async (_, change, message) => {
  await enterProject();
  await breakCandidate();
  await change();
  await expect(accept()).rejects.toThrow(message);
  expect(existsSync(ACCEPTED)).toBe(false);
});

test("accept builds first, so it pins no answer of an old binary", async () => {
  await enterProject();
  await breakCandidate();
  configure({ build: ["exit 1"] });
  await expect(accept()).rejects.toThrow("The build failed");
});

test("accept refuses a blank reason", async () => {
  await enterProject();
  await expect(accept("verify", " ")).rejects.toThrow("must say why");
});

test("accept refuses a candidate that gives two answers", async () => {
  await enterProject();
  configure({ candidate: { command: "echo $$" } });
  await expect(accept()).rejects.toThrow("gave two answers");
});

test.each<[string, () => unknown, string]>([
  ["an acceptance", () => accept(), ACCEPTED],
  ["a case's mask", () => write({ "suite/verify.case.json": '{ "masks": ["\\\\d"] }' }), "suite/verify.case.json"],
  ["the suite's mask", () => configure({ masks: ["\\d"] }), "suite/oracle.json"],
])("%s passes the gate only once a person has made it the base", async (_, grant, path) => {
  await enterProject();
  await breakCandidate();
  expect(await runGate(oracle, "suite")).toMatchObject({ status: "failed", changes: [] });
  await grant();
  const refused = { status: "failed", check: { ok: true }, changes: [{ path }] };
  expect(await runGate(oracle, "suite")).toMatchObject(refused);
  commit();
  expect(await runGate(oracle, "suite")).toMatchObject(refused);
  const report = await runGate(oracle, "suite", { base: "HEAD" });
  expect([report.status, formatGate(report).includes(SCORE)]).toEqual(["passed", path === ACCEPTED]);
});

test("a loop counts an accepted case as passing, and gives the score", async () => {
  await enterAccepted();
  write({ "tasks/1.md": "Do nothing.\n" });
  commit();
  const args = [
    "loop",
    "suite",
    "--base",
    "HEAD",
    "--tasks",
    "tasks",
    "--",
    "node",
    "-e",
    "fs.writeFileSync('done', '')",
  ];
  expect(await cli(args)).toMatchObject({ exitCode: 0, stdout: `1 of 1 tasks are done.\n${SCORE}\n` });
});
