import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GAP_KINDS, makesAnswerWrong } from "../../src/contract/caveats.js";
import { DEVICE_CAVEATS } from "../../src/machine/devices/caveats.js";
import { GAPS } from "../../src/machine/gaps.js";
import { packagePath } from "../../src/support/paths.js";

test("every gap of the machine has a kind, and nothing else has", () => {
  expect(Object.keys(GAP_KINDS).sort()).toEqual(Object.keys({ ...GAPS, ...DEVICE_CAVEATS }).sort());
});

test.each([
  ["varies", "Where real PCs differ"],
  ["wrong", "Where the answer may be wrong"],
])("the manual lists the gaps of the kind %s under: %s", (kind, title) => {
  const sections = readFileSync(packagePath("docs", "fidelity.md"), "utf8").split(/^#+ /m);
  const listed = sections.find((section) => section.startsWith(title))?.match(/(?<=^\| `)[\w-]+/gm);
  const codes = Object.entries(GAP_KINDS).flatMap(([code, each]) => (each === kind ? [code] : []));
  expect(listed?.sort()).toEqual(codes.sort());
});

test("only what the emulator lacks makes an answer wrong", () => {
  const codes = ["unimplemented", "undefined-flags", "trace-limit", "constructor"];
  expect(codes.filter((code) => makesAnswerWrong({ code }))).toEqual(["unimplemented"]);
});
