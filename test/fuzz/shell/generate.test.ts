import { expect, test } from "vitest";
import { LIMITS } from "../../../src/contract/limits.js";
import { Random } from "../../../src/fuzz/core/random.js";
import { allLines, commandOf, needsTree, straysToBootDisk } from "../../../src/fuzz/targets/shell/case.js";
import { generateCase, mutateCase } from "../../../src/fuzz/targets/shell/generate/generate.js";
import { Tour } from "../../../src/fuzz/targets/shell/generate/tour.js";
import { simplerCases } from "../../../src/fuzz/targets/shell/triage/simplify.js";

const generated = Array.from({ length: 300 }, (_, number) => generateCase(1, number, []));
const mutated = generated.map((parent, index) => mutateCase(parent, generated.at(-index)!, new Random(2, index), []));

test("each line can be typed, and none names the boot disk's own files", () => {
  const simpler = generated.slice(0, 5).flatMap((testCase) => [...simplerCases(testCase)]);
  const steps = [...new Set([...generated, ...mutated, ...simpler].flatMap((testCase) => testCase.steps))];
  const typed = steps.flatMap(({ lines }) => lines);
  expect(typed.filter((line) => line.length > LIMITS.commandLength || /[^ -é]|[{}§¦×]/.test(line))).toEqual([]);
  expect(steps.flatMap(allLines).filter((line) => straysToBootDisk("", line))).toEqual([]);
});

test("a candidate that has a utility is still asked about its shell", () => {
  const commands = [1, 2].map((number) =>
    generateCase(1, number, [{ command: "SORT", switches: [] }])
      .steps.flatMap(allLines)
      .map(commandOf),
  );
  expect(commands.map((each) => each.includes("SORT"))).toEqual([true, false]);
});

test("a tour reaches each form once, however rare it is, inside a form of the root", () => {
  const tour = new Tour({ line: "999×REM¦DIR {name}", name: "999×A¦B¦{name}.TXT" }, "line", () => true);
  const texts = Array.from({ length: tour.length }, (_, stop) => tour.textAt(stop, new Random(1, stop)));
  expect(texts.sort()).toEqual(["DIR A", "DIR B", "DIR {name}", "DIR {name}.TXT", "REM"]);
});

test("a seed gives the same case again", () => {
  expect(generateCase(1, 7, [])).toEqual(generated[7]);
});

test.each([
  ["@echo.alpha", "ECHO", false],
  ["IF a==a ECHO beta", "IF", false],
  ["IF a==a DEL A.TXT", "IF", true],
  [">N.TXT chdir", "CD", true],
  ["\\BIN\\ARGS.COM 1", "ARGS", true],
  ["C:\\B12 alpha", "batch", false],
  ["d:", "drive", true],
])("%j runs %s, and that it needs the tree is %s", (line, command, isNeeded) => {
  expect([commandOf(line), needsTree({ lines: [line] })]).toEqual([command, isNeeded]);
});
