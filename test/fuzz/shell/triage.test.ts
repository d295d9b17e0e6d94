import { expect, test } from "vitest";
import { Causes } from "../../../src/fuzz/core/causes.js";
import { unsharedVariables } from "../../../src/fuzz/targets/shell/run/compare.js";
import type { Difference, ShellRun } from "../../../src/fuzz/targets/shell/run/sides.js";
import { deedBeside, familiesOf, type ShellSignature } from "../../../src/fuzz/targets/shell/triage/signature.js";
import { placesFor } from "../../../src/fuzz/targets/shell/written.js";

test("a shell that starts no program has one finding for all programs, and one for each internal command", () => {
  const missing = (command: string): ShellSignature => ({ symptoms: [{ kind: "missing", command }], after: [] });
  const causes = new Causes<ShellSignature>({ familiesOf, generalize: () => undefined });
  const cause = causes.add(missing("MARK"));
  expect([causes.explain(missing("ARGS")), causes.explain(missing("DIR"))]).toEqual([cause, undefined]);
});

test("what a line prints is put down to the files that it leaves, unless it is a reworded message", () => {
  const place = { index: 0, line: "COPY A.TXT N" };
  const differences: Difference[] = [
    { ...place, kind: "message", reference: "copied", candidate: "done", lines: ["1 copied", "0 done"] },
    { ...place, kind: "output", form: "" },
    { ...place, kind: "exit" },
    { ...place, kind: "files", isLeft: true },
  ];
  const run = { differences } as ShellRun;
  const origins = differences.map((difference) => deedBeside({ run, difference })?.difference.kind);
  expect(origins).toEqual([undefined, "files", "files", undefined]);
});

test("a variable that both sides start with is still compared, unless their order differs", () => {
  expect(unsharedVariables(["A=1", "OS=DRDOS", "B=2"], ["A=1", "B=2", "C=3"])).toEqual([["OS=DRDOS"], ["C=3"]]);
  expect(unsharedVariables(["A=1", "B=2"], ["B=2", "A=1"]).flat()).toHaveLength(4);
});

test("a switch names no file of a finding's disk", () => {
  const [smallest] = placesFor({ steps: [{ lines: ["DIR EMPTY /C"] }], keys: [] }, ["D:"], false);
  expect(Object.keys(smallest!.tree!)).toEqual(["EMPTY"]);
});
