import { Comparable, newDrivesOf } from "../../../../calls/comparable.js";
import { compareCall, type FieldDifference, type Pair } from "../../../../calls/compare.js";
import { OK, hasFailed, isQuery } from "../../../../calls/conventions.js";
import type { Field } from "../../../../calls/fields.js";
import { DEFAULTS } from "../../../../contract/limits.js";
import { ARENA_PARAGRAPHS, isBlock, isCall, specOf, type Case } from "../case.js";
import { ABSOLUTE_WRITE, isDosFunction } from "../functions.js";
import type { Run } from "../../../core/target.js";
import type { Log, LoggedCall } from "./log.js";
import type { PlannedCall, PlannedStep } from "./plan.js";

export interface Difference extends FieldDifference {
  /** The index of the step. */
  index: number;
  fn: number;
}

export interface Comparison extends Omit<Run, "case"> {
  differences: Difference[];
}

export type Logs = Pair<Log>;

const FIND_NEXT = [0x12, 0x4f];
const ENDING = "end";

/** Damage is seen only at the end of a run. Its field has the name of its kind. */
export function isDamage({ group, name }: Pick<Field, "group" | "name">): boolean {
  return group === "end" && name !== ENDING;
}

export function compareLogs({ setup }: Case, steps: PlannedStep[], logs: Logs, hasSameDisk: boolean): Comparison {
  const comparable = new Comparable({
    clock: DEFAULTS.clock,
    hasSameDate: false,
    hasSameDisk,
    newDrives: newDrivesOf(setup?.drives),
    sameParagraphs: ARENA_PARAGRAPHS.end,
  });
  const comparison: Comparison = { differences: [], compared: [] };
  /** Searches that have found different things, and members of FCBs that an earlier call has left different. */
  const stale = new Set<string>();
  const lastLogged = Math.max(-1, ...logs[1].calls.keys());
  for (const [index, reference] of logs[0].calls) {
    const [call, candidate] = [steps[index], logs[1].calls.get(index)];
    if (!call || !isCall(call)) continue;
    if (!candidate && index > lastLogged) return withEnding(comparison, index, call.fn, logs);
    if (!candidate || (FIND_NEXT.includes(call.fn) && stale.has(call.needs ?? ""))) continue;
    const pair: Pair<LoggedCall> = [reference, candidate];
    const question = { fn: call.fn, spec: specOf(call.fn), fills: call.fills };
    const found = leaveOutStale(compareCall(question, pair, logs, comparable), call, stale);
    comparison.compared.push(index);
    comparison.differences.push(...found.map((one) => ({ index, fn: call.fn, ...one })));
    if (found.some((one) => leavesStateDifferent(call, pair, one.field))) return { ...comparison, divergedAt: index };
  }
  const last = steps[lastLogged];
  return last && isCall(last) && !logs[0].ending ? withEnding(comparison, lastLogged, last.fn, logs) : comparison;
}

function withEnding(comparison: Comparison, index: number, fn: number, [, { ending, damage }]: Logs): Comparison {
  if (ending === undefined && damage !== undefined) {
    const left: Difference = { index, fn, field: { group: "end", name: damage }, reference: OK, candidate: damage };
    return { ...comparison, differences: [...comparison.differences, left] };
  }
  if (ending === undefined) return comparison;
  const end: Difference = { index, fn, field: { group: "end", name: ENDING }, reference: OK, candidate: ending };
  return { ...comparison, differences: [...comparison.differences, end], divergedAt: index, hasCrashed: true };
}

/** Also notes in `stale` what this call leaves different. */
function leaveOutStale(found: FieldDifference[], call: PlannedCall, stale: Set<string>): FieldDifference[] {
  const search = call.saves ?? call.needs;
  if (isQuery(call.fn) && search !== undefined) {
    if (found.some(({ field }) => field.group === "outcome" || field.name === "name")) stale.add(search);
    else if (call.saves !== undefined) stale.delete(search);
  }
  return found.filter(({ field }) => {
    if (field.group !== "memory" || isQuery(call.fn) || !isBlock(call.args.DX)) return true;
    const key = `${call.args.DX.label} ${field.name}`;
    return !stale.has(key) && stale.add(key);
  });
}

/** Whether the two sides may be in different states after this difference. */
function leavesStateDifferent({ fn }: PlannedCall, pair: Pair<LoggedCall>, field: Field): boolean {
  if (isQuery(fn) || (!isDosFunction(fn) && fn !== ABSOLUTE_WRITE)) return false;
  switch (field.group) {
    case "outcome":
      return !pair.every(({ after }) => hasFailed(specOf(fn), after));
    case "result":
      return !hasFailed(specOf(fn), pair[0].after) && field.kind !== "number" && field.kind !== "handle";
    case "memory":
      return field.member.steers ?? false;
    default:
      return false;
  }
}
