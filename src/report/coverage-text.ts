import { counted } from "../support/text.js";
import type { CandidateCoverage, CodeMeasures, CoverageFloor, CoverageReport } from "../contract/coverage.js";
import type { FunctionCoverage, Measure, SideCoverage, UnreachedRange } from "../contract/coverage.js";
import { hex } from "../support/hex.js";

const SHOWN = { ranges: 10, oneWay: 5, notCounted: 3 };
const WIDTH = 116;
const TOTALS =
  "A total is the code that ran or is listed, what its jumps, calls and tables lead to, and gaps that decode as code.";

/** The three answers: the candidate's code that no case runs, how much of the reference they reach, and the functions. */
export function formatCoverage({ cases, reference, candidate, functions, notCounted }: CoverageReport): string {
  const left = notCounted.map(({ file, side, reason }) => `  ${file}, on the ${side}: ${reason.split("\n", 1)[0]}`);
  return [
    candidate ? candidateLines(candidate) : ["Candidate: there is none that runs in the oracle's machine."],
    [...sideLines(`Reference ${reference.image}`, reference), `  ${TOTALS}`],
    functionLines(functions),
    left.length > 0 ? [`${left.length} of ${cases} cases gave no answer:`, ...first(left, SHOWN.notCounted)] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** Says which floors the candidate is below, and where to add cases. Nothing if it is below none. */
export function whyBelowFloor({ candidate }: CoverageReport, given: CoverageFloor): string | undefined {
  if (!candidate) return '"coverage" needs a candidate that runs in the oracle\'s machine. Name one in oracle.json.';
  // Code may have no branch, and much of it may be on one line or on none, as in a macro.
  const floor = { ...given, instructions: given.instructions ?? given.lines ?? given.branches };
  const faults = (["instructions", "branches", "lines"] as const).flatMap((name) => {
    const [least, measure] = [floor[name], candidate[name]];
    if (least === undefined) return [];
    if (!measure) return ['A floor on lines needs a listing of this build. Name it in the candidate\'s "symbols".'];
    const isMet = candidate.instructions.total > 0 && 100 * measure.reached >= least * measure.total;
    return isMet ? [] : [`The cases reach ${share(measure, name)}, and the floor is ${least}%.`];
  });
  if (faults.length === 0) return undefined;
  return [...faults, "Add cases for the code that none runs, or take it out.", ...gapLines(candidate)].join("\n");
}

function candidateLines(candidate: CandidateCoverage): string[] {
  if (candidate.files.length === 0) return ["Candidate: no code of its files has run."];
  const { lines } = candidate;
  return [
    ...sideLines("Candidate", candidate, lines && `${share(lines, "lines")}, `),
    ...gapLines(candidate),
    ...(lines ? [] : ['  For source lines, name a listing of this build in the candidate\'s "symbols".']),
  ];
}

function gapLines({ unreached, oneWay }: CandidateCoverage): string[] {
  const ranges = unreached.map(({ file, from, to, unit, instructions }) => {
    const range = from === to ? place(from, unit) : `${place(from, unit)}-${place(to, unit)}`;
    return `    ${file}:${range}  ${counted(instructions, "instruction")}`;
  });
  const jumps = oneWay.map(({ file, at, unit, always }) => `    ${file}:${place(at, unit)}  always ${always}`);
  return [
    ...(ranges.length > 0 ? ["  No case runs:", ...first(ranges, SHOWN.ranges)] : []),
    ...(jumps.length > 0 ? ["  Branches that go only one way:", ...first(jumps, SHOWN.oneWay)] : []),
  ];
}

function sideLines(title: string, side: SideCoverage, before = ""): string[] {
  const both = ({ instructions, branches }: CodeMeasures): string =>
    `${share(instructions, "instructions")}, ${share(branches, "branches")}`;
  const files = side.files.map((each) => `  ${each.file}${each.isUnpacked ? ", unpacked" : ""}: ${both(each)}`);
  return [`${title}: ${before}${both(side)}`, ...(files.length > 1 || side.files[0]?.isUnpacked ? files : [])];
}

function functionLines(functions: FunctionCoverage[]): string[] {
  const called = functions.filter(({ cases }) => cases > 0);
  const uncalled = functions.filter(({ cases }) => cases === 0).map((each) => each.function);
  const hasErrors = ({ results }: FunctionCoverage): boolean => results.some((result) => result !== "ok");
  const withErrors = called.filter(hasErrors).map((each) => `${each.function} (${each.results.join(" ")})`);
  const neverFail = called.filter((each) => !hasErrors(each)).map((each) => each.function);
  return [
    `Functions of INT 21h: ${called.length} of ${functions.length} are called`,
    ...wrapped("No case calls:", uncalled),
    ...wrapped("Called, with no error:", neverFail),
    ...wrapped("Called, with these results:", withErrors),
  ];
}

function wrapped(title: string, items: string[]): string[] {
  const lines = items.length > 0 ? [`  ${title}`] : [];
  for (const item of items) {
    if (lines.at(-1)!.length + item.length >= WIDTH) lines.push("   ");
    lines[lines.length - 1] += ` ${item}`;
  }
  return lines;
}

function first(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `    and ${lines.length - most} more`] : lines;
}

function place(at: number, unit: UnreachedRange["unit"]): string {
  return unit === "line" ? String(at) : `${hex(at)}h`;
}

/** Rounded down, so that 100% is all. */
function share({ reached, total }: Measure, name: string): string {
  return `${reached} of ${total} ${name}${total > 0 ? ` (${Math.floor((100 * reached) / total)}%)` : ""}`;
}
