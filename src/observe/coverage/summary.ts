import type { CandidateCoverage, CodeMeasures, LineCoverage, Measure, SideCoverage } from "../../contract/coverage.js";
import type { UnreachedRange } from "../../contract/coverage.js";
import { findInstructions, type Instruction } from "./instructions.js";
import type { Reached } from "./reached.js";
import type { PlacedLine } from "./source-lines.js";

/** An instruction, with its line if it has one and its offset if not. */
interface Located extends Instruction {
  file: string;
  at: number;
  unit: UnreachedRange["unit"];
}

/** Counts alone, for code that must stay a black box. */
export function countsOf(reached: Reached): SideCoverage {
  return sideOf(reached, instructionsOf(reached, []));
}

/** The counts, and the places that have not run. */
export function detailsOf(reached: Reached, lines: PlacedLine[]): CandidateCoverage {
  const instructions = instructionsOf(reached, lines);
  const located = instructions.map((list, binary) => {
    const own = lines.filter((each) => each.binary === binary);
    return locate(list, reached.files[binary]!.path, own);
  });
  const byLine = linesOf(located.flat());
  return {
    ...sideOf(reached, instructions),
    ...(byLine.length > 0 && { lines: measure(byLine.map(({ isReached }) => isReached)) }),
    unreached: located.flatMap(unreachedOf).sort((a, b) => b.instructions - a.instructions),
    oneWay: located
      .flat()
      .flatMap(({ file, at, unit, ways }) =>
        ways && ways[0] !== ways[1] ? [{ file, at, unit, always: ways[0] ? "jumps" : "falls through" } as const] : [],
      ),
    ...(byLine.length > 0 && { byLine }),
  };
}

function instructionsOf(reached: Reached, lines: PlacedLine[]): Instruction[][] {
  return reached.files.map((_, index) => {
    const listed = lines.filter(({ binary }) => binary === index);
    return findInstructions(reached, index, listed);
  });
}

function sideOf({ files }: Reached, instructions: Instruction[][]): SideCoverage {
  const each = files.map(({ path, isUnpacked }, at) => ({ file: path, isUnpacked, ...measures(instructions[at]!) }));
  return { ...measures(instructions.flat()), files: each.filter((file) => file.instructions.total > 0) };
}

function measures(list: Instruction[]): CodeMeasures {
  return {
    instructions: measure(list.map(({ hasRun }) => hasRun)),
    branches: measure(list.flatMap(({ ways }) => ways ?? [])),
  };
}

function measure(items: boolean[]): Measure {
  return { reached: items.filter(Boolean).length, total: items.length };
}

function locate(list: Instruction[], path: string, lines: PlacedLine[]): Located[] {
  const lineAt = new Map<number, PlacedLine>();
  for (const line of lines.filter(({ kind }) => kind !== "data")) {
    for (let at = 0; at < line.length; at++) lineAt.set(line.offset + at, line);
  }
  return list.map((instruction) => {
    const line = lineAt.get(instruction.offset);
    return line
      ? { ...instruction, file: line.source, at: line.line, unit: "line" }
      : { ...instruction, file: path, at: instruction.offset, unit: "offset" };
  });
}

function linesOf(list: Located[]): LineCoverage[] {
  const lines = new Map<string, LineCoverage>();
  for (const { file, at, hasRun, ways } of list.filter(({ unit }) => unit === "line")) {
    const key = `${at} ${file}`;
    const line = lines.get(key) ?? { file, line: at, isReached: false, branches: [] };
    lines.set(key, line);
    line.isReached ||= hasRun;
    if (ways) line.branches.push(ways);
  }
  return [...lines.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

function unreachedOf(list: Located[]): UnreachedRange[] {
  const ranges: UnreachedRange[] = [];
  let open: UnreachedRange | undefined;
  for (const { file, at, unit, length, hasRun } of list) {
    if (hasRun || open?.file !== file || at < open.to) open = undefined;
    if (hasRun) continue;
    if (!open) ranges.push((open = { file, from: at, to: at, unit, instructions: 0 }));
    open.to = unit === "line" ? at : at + length - 1;
    open.instructions++;
  }
  return ranges;
}
