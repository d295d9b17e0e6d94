import { expect, test } from "vitest";
import { formatCheck, loadSuite } from "../../src/suite/index.js";
import {
  breakCandidate,
  check,
  cli,
  configure,
  enterProject,
  failures,
  read,
  record,
  write,
} from "./support/project.js";

const MASKS = JSON.stringify({ masks: ["(?<=verify=)\\d"] });

test.each([
  ["NAME.case.json", () => write({ "suite/verify.case.json": MASKS })],
  ["oracle.json", () => configure(JSON.parse(MASKS))],
])("a mask in %s covers a difference in check and diff, with no new recording", async (_, addMask) => {
  await enterProject();
  await breakCandidate();
  addMask();
  expect(await failures()).toEqual({});
  expect((await record()).results.map(({ status }) => status)).toEqual(["unchanged", "unchanged"]);
  expect(await cli(["diff", "--suite", "suite", "suite/verify.asm"])).toMatchObject({ exitCode: 0 });
});

test("a case has the suite's masks and its own", async () => {
  await enterProject();
  configure({ masks: ["a"] });
  write({ "suite/verify.case.json": '{ "masks": ["b"] }' });
  expect(loadSuite("suite").cases.map(({ masks }) => masks)).toEqual([["a"], ["a", "b"]]);
});

test("the reference is held to its recording under a mask too", async () => {
  await enterProject();
  const path = "suite/verify.freedos.transcript";
  write({ "suite/verify.case.json": MASKS, [path]: read(path).replace("verify=0", "verify=1") });
  expect(await failures()).toEqual({ "verify.asm": "reference-differs" });
});

test("masks that leave nothing to compare are refused by record, check and diff", async () => {
  await enterProject();
  write({ "suite/verify.case.json": '{ "masks": [".*"] }' });
  const message = 'The masks leave nothing of the reference\'s answer to compare: ".*".';
  expect((await record()).results[1]).toMatchObject({ status: "refused", reason: { kind: "bad-case" } });
  expect(formatCheck(await check())).toContain(message);
  const diff = await cli(["diff", "--suite", "suite", "suite/verify.asm"]);
  expect(diff).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test("a mask that is no regular expression is refused with its file", async () => {
  await enterProject();
  write({ "suite/verify.case.json": '{ "masks": ["(a"] }' });
  expect(() => loadSuite("suite")).toThrow(/verify\.case\.json.*must be a regular expression/s);
});

test("a mask that backtracks without end stops the check with an error that names it", async () => {
  await enterProject();
  write({ "suite/many.bat": `@ECHO ${"a".repeat(70)}\n`, "suite/many.case.json": '{ "masks": ["(a+)+b"] }' });
  await expect(check()).rejects.toThrow('The mask "(a+)+b" did not finish');
});

test("the cause of a failure is not a difference that a mask covers", async () => {
  await enterProject();
  await breakCandidate();
  // The driver's segment lies below the program, so the candidate loads that higher.
  const source = '%include "probe.inc"\ndos 54h\nshow "verify", al\nshow "place", cs\n';
  write({ "suite/two.asm": source });
  await record();
  const failure = async () => (await check({ filter: "two" })).results[0]?.failure;
  expect(await failure()).toMatchObject({ firstCall: "54h get verify" });
  write({ "suite/two.case.json": '{ "masks": ["AL=.."] }' });
  const masked = await failure();
  expect([masked?.kind, masked?.firstCall]).toEqual(["candidate-differs", undefined]);
  expect(masked?.diff).toMatch(/^ verify: <masked>\n-place/m);
});

test("a call is blamed that comes after a masked difference", async () => {
  await enterProject();
  await breakCandidate();
  const source = '%include "probe.inc"\nshow "the program is at", cs, ds\ndos 54h\nshow "verify", al\n';
  write({ "suite/two.asm": source, "suite/two.case.json": '{ "masks": ["the program.*"] }' });
  await record();
  expect((await check({ filter: "two" })).results[0]?.failure).toMatchObject({ firstCall: "54h get verify" });
});
