import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { Oracle } from "../../src/contract/oracle.js";
import { formatRecord, loadSuite, readRecording, recordSuite } from "../../src/suite/index.js";
import {
  breakCandidate,
  configure,
  edit,
  enterProject,
  failures,
  oracle,
  read,
  record,
  write,
} from "./support/project.js";

const RECORDING = "suite/verify.freedos.transcript";

test("a recording comes from the reference, whatever the candidate says", async () => {
  await enterProject();
  await breakCandidate();
  rmSync(RECORDING);
  expect(formatRecord(await record())).toBe("recorded verify.asm\nFrom freedos: 1 recorded, 1 unchanged, 0 refused.");
  expect(readRecording(RECORDING)?.output).toBe("verify=0\n");
});

test("a changed case is recorded again", async () => {
  await enterProject();
  edit("suite/verify.asm", "verify=", "flag=");
  expect((await record()).ok).toBe(true);
  expect(readRecording(RECORDING)?.output).toBe("flag=0\n");
});

test("another answer to an unchanged case is shown, and needs --update", async () => {
  await enterProject();
  const original = read(RECORDING);
  edit(RECORDING, "verify=0", "verify=7");
  const report = await record();
  expect(report.ok).toBe(false);
  expect(formatRecord(report)).toMatch(/^REFUSED verify.asm\n.*record suite --update\n[^]*-verify=7\n *\+verify=0\n/);
  expect(read(RECORDING)).toContain("verify=7");
  expect((await record({ update: true })).ok).toBe(true);
  expect(read(RECORDING)).toBe(original);
});

test("a recording from another image needs --update, even when the case has changed too", async () => {
  await enterProject();
  edit(RECORDING, /imageSha256: ..../, "imageSha256: else");
  edit("suite/verify.asm", "verify=", "flag=");
  expect((await record()).results[1]).toMatchObject({ status: "refused", reason: { kind: "other-image" } });
});

test("an upgrade that changes no answer stays green and rewrites nothing", async () => {
  await enterProject();
  edit(RECORDING, /machine: .*\nassembler: .*/, "machine: an older one\nassembler: an older one");
  const before = read(RECORDING);
  expect(await failures()).toEqual({});
  await record({ update: true });
  expect(read(RECORDING)).toBe(before);
});

test("a halt, and a hang that its case requires, are recorded like any result, and said aloud", async () => {
  await enterProject();
  write({
    "suite/hang.asm": "jmp $",
    "suite/hang.case.json": '{ "timeLimitMs": 50, "require": { "outcome": "timeout" } }',
    "suite/halt.asm": "cli\nhlt",
  });
  expect(formatRecord(await record())).toMatch(/recorded halt.asm\n {2}halted: .*\nrecorded hang.asm\n {2}timeout: /);
  expect(readRecording("suite/hang.freedos.transcript")?.outcome).toBe("timeout");
  expect(await failures()).toEqual({});
});

test("an answer that does not repeat is not recorded", async () => {
  await enterProject();
  write({ "suite/year.asm": "mov ah, 2Ah\nint 21h\nmov al, cl\nmov ah, 4Ch\nint 21h" });
  let year = 1990;
  const drifting: Oracle = {
    ...oracle,
    run: (request, call) => oracle.run({ ...request, clock: `${year++}-01-01T00:00:00` }, call),
  };
  const { results } = await recordSuite(drifting, loadSuite("suite"), { filter: "year" });
  expect(results).toMatchObject([{ status: "refused", reason: { kind: "unrepeatable" } }]);
  expect(existsSync("suite/year.freedos.transcript")).toBe(false);
});

test("a case that does not assemble is refused with its line, and the others are recorded", async () => {
  await enterProject();
  write({ "suite/bad.asm": "nop\nmov ax, nowhere", "suite/a-long-name.bat": "@ECHO long" });
  const report = await record();
  expect(report.results.map(({ status }) => status)).toEqual(["written", "refused", "unchanged", "unchanged"]);
  expect(formatRecord(report)).toMatch(/REFUSED bad.asm\n[^]*:2: .*nowhere/);
});

test("a recording whose case is gone is named, and left for a person to delete", async () => {
  await enterProject();
  rmSync("suite/verify.asm");
  expect((await record()).orphans).toEqual(["verify.freedos.transcript"]);
  expect(existsSync(RECORDING)).toBe(true);
});

test("a case that asks for a screenshot is told that no picture is compared", async () => {
  await enterProject();
  write({ "suite/hello.case.json": '{ "screenshot": true }' });
  expect((await record({ filter: "hello" })).results[0]?.warnings).toEqual([
    'A screenshot is neither recorded nor compared. Ask for "screen", or put a checkpoint in "input".',
  ]);
});

test("a recording shows the tables that a case inspects, and an edit to one is noticed", async () => {
  await enterProject();
  write({ "suite/verify.case.json": '{ "inspect": ["mcb", "disk"] }' });
  await record();
  const path = "suite/verify.freedos.transcript";
  configure({ candidate: undefined });
  expect([read(path), await failures()]).toEqual([expect.stringMatching(/^inspect: mcb .*owner=/m), {}]);
  edit(path, "owner=", "owner=1");
  expect(await failures()).toEqual({ "verify.asm": "reference-differs" });
});
