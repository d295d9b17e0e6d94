import { findClobbered } from "../../../../calls/clobbers.js";
import { Comparable, newDrivesOf } from "../../../../calls/comparable.js";
import { hasFailed, setsExtendedError } from "../../../../calls/conventions.js";
import {
  EXTENDED_READERS,
  HANDLER_READERS,
  memoryReaders,
  resultReaders,
  type Reader,
} from "../../../../calls/fields.js";
import { DATA_SUMS } from "../../../../calls/record.js";
import { registerOf } from "../../../../calls/registers.js";
import { DEFAULTS } from "../../../../contract/limits.js";
import { ARENA_PARAGRAPHS, JUNK, isCall, specOf } from "../case.js";
import { isDosFunction } from "../functions.js";
import type { Difference } from "../run/compare.js";
import type { LoggedCall } from "../run/log.js";
import type { PlannedCall } from "../run/plan.js";
import type { CaseRun, Sides } from "../run/sides.js";
import { isLeftOpen } from "../triage/unspecified.js";

const PARSE_NAME = 0x29;
/** Their results are the sizes of the kernel's own variables. */
const OF_LAYOUT = [0x5d06];
/** A date that comes from the clock reads as this. */
const FROM_CLOCK = "today";
/** A probe takes BP for its own use. */
const WATCHED = ["BX", "CX", "DX", "SI", "DI"] as const;

/**
 * Gives, for each call, the fields that a probe may print: those that `fuzz` would compare between any two systems, less
 * those that differ between the run's two sides. Its second side is the reference under a variation.
 */
export async function readingsOf(
  sides: Pick<Sides, "runReference">,
  run: CaseRun,
  subject: number,
): Promise<Map<number, Difference[]>> {
  const comparable = new Comparable({
    clock: DEFAULTS.clock,
    hasSameDate: false,
    hasSameDisk: false,
    newDrives: newDrivesOf(run.case.setup?.drives),
    sameParagraphs: ARENA_PARAGRAPHS.end,
  });
  const readings = new Map<number, Difference[]>();
  for (const [index, logged] of run.logs[0].calls) {
    const [call, varied] = [run.steps[index]!, run.logs[1].calls.get(index)];
    if (!isCall(call) || !varied) continue;
    const fields: Difference[] = [];
    for (const [field, read] of readersOf(call, logged, comparable, index === subject)) {
      const value = read(logged, run.logs[0]);
      if (value === undefined || value === FROM_CLOCK || value !== read(varied, run.logs[1])) continue;
      const difference = { index, fn: call.fn, field, reference: value, candidate: value };
      if (!(await isLeftOpen(sides, { run, difference }))) fields.push(difference);
    }
    readings.set(index, fields);
    comparable.follow(call.fn, specOf(call.fn), [logged, varied]);
  }
  return readings;
}

function readersOf(call: PlannedCall, logged: LoggedCall, comparable: Comparable, isSubject: boolean): Reader[] {
  const { fn, fills } = call;
  const spec = specOf(fn);
  const isFailure = hasFailed(spec, logged.after);
  const { criticalErrors = 0, breaks = 0 } = logged.handlers ?? {};
  // A probe needs the registers to read the extended error.
  const hasError = isFailure && isDosFunction(fn) && setsExtendedError(spec);
  const filled = isFailure && fn !== PARSE_NAME ? fills.filter(({ isAlways }) => isAlways) : fills;
  const data: Reader = [{ group: "data", name: "data", offset: 0 }, ({ buffersAfter }) => buffersAfter[DATA_SUMS]];
  return [
    ...(OF_LAYOUT.includes(fn) ? [] : resultReaders(fn, spec, isFailure, comparable)),
    ...(isSubject && isDosFunction(fn) && !hasError ? keptReaders(call, logged) : []),
    ...memoryReaders(
      filled.filter(({ members }) => members !== "data"),
      [logged, logged],
      comparable,
    ),
    ...(filled.some(({ members }) => members === "data") ? [data] : []),
    ...HANDLER_READERS.filter(([{ name }]) => (name === "breaks" ? breaks : criticalErrors) > 0),
    ...(hasError ? EXTENDED_READERS : []),
  ];
}

/** The registers that are no arguments, and that the call must keep and has kept. */
function keptReaders({ fn, args }: PlannedCall, logged: LoggedCall): Reader[] {
  const isArgument = (name: string): boolean => Object.keys(args).some((one) => one.replace(/[LH]$/, "X") === name);
  const mustKeep = (name: (typeof WATCHED)[number]): boolean => {
    const after = { ...logged.after, [name.toLowerCase()]: ~JUNK[name] & 0xffff };
    return findClobbered(specOf(fn), { ...logged, after }).includes(name);
  };
  return WATCHED.filter((name) => !isArgument(name) && mustKeep(name)).map((name) => [
    { group: "kept", name },
    ({ after }) => (registerOf(after, name) === JUNK[name] ? "kept" : undefined),
  ]);
}
