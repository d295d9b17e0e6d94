import { isBlock, isCall, type Case } from "../case.js";
import type { Log, LoggedCall } from "../run/log.js";
import type { PlannedCall, PlannedStep } from "../run/plan.js";
import { Context } from "./context.js";
import { OK, hasFailed, isQuery, outcomeOf } from "./conventions.js";
import { EXTENDED_READERS, HANDLER_READERS, keptReaders, memoryReaders, resultReaders } from "./fields.js";
import { inputReaders, setsExtendedError, type Field, type Reader } from "./fields.js";

export interface Difference {
  /** Of the step. */
  index: number;
  fn: number;
  field: Field;
  reference: string;
  candidate: string;
}

export interface Comparison {
  differences: Difference[];
  /** The indexes of the calls that were compared. */
  compared: number[];
  /** The call after which the two systems may hold different things, so that no later one is compared. */
  partedAt?: number;
}

export type Logs = [reference: Log, candidate: Log];
type Pair = [reference: LoggedCall, candidate: LoggedCall];
type Found = Omit<Difference, "index" | "fn">;

const FIND_NEXT = [0x12, 0x4f];
const OUTCOME: Field = { group: "outcome", name: "outcome" };

export function compareLogs({ drives }: Case, steps: PlannedStep[], logs: Logs, hasSameDisk: boolean): Comparison {
  const context = new Context(hasSameDisk, drives?.A !== undefined);
  const comparison: Comparison = { differences: [], compared: [] };
  /** Searches that have found different things, and members of FCBs that an earlier call has left different. */
  const stale = new Set<string>();
  const lastLogged = Math.max(-1, ...logs[1].calls.keys());
  for (const [index, reference] of logs[0].calls) {
    const [call, candidate] = [steps[index], logs[1].calls.get(index)];
    if (!call || !isCall(call)) continue;
    if (!candidate && index > lastLogged) return withEnding(comparison, index, call.fn, logs);
    if (!candidate || (FIND_NEXT.includes(call.fn) && stale.has(call.needs ?? ""))) continue;
    const pair: Pair = [reference, candidate];
    const found = leaveOutStale(compareCall(call, pair, logs, context), call, stale);
    context.follow(call.fn, ...pair);
    comparison.compared.push(index);
    comparison.differences.push(...found.map((one) => ({ index, fn: call.fn, ...one })));
    if (found.some((one) => partsSystems(call, pair, one.field))) return { ...comparison, partedAt: index };
  }
  const last = steps[lastLogged];
  return last && isCall(last) && !logs[0].ending ? withEnding(comparison, lastLogged, last.fn, logs) : comparison;
}

function withEnding(comparison: Comparison, index: number, fn: number, [, { ending }]: Logs): Comparison {
  if (ending === undefined) return comparison;
  const end: Difference = { index, fn, field: { group: "end", name: "end" }, reference: OK, candidate: ending };
  return { ...comparison, differences: [...comparison.differences, end], partedAt: index };
}

/** The differences of one call, the weightiest first. If the outcomes differ, nothing else counts. */
function compareCall(call: PlannedCall, pair: Pair, logs: Logs, context: Context): Found[] {
  const { fn } = call;
  const compare = (readers: Reader[]): Found[] =>
    readers.flatMap(([field, read]) => {
      const [reference, candidate] = [read(pair[0], logs[0]), read(pair[1], logs[1])];
      const differs = reference !== undefined && candidate !== undefined && reference !== candidate;
      return differs ? [{ field, reference, candidate }] : [];
    });
  // Two kernels that both lack a function have one outcome, and can still differ in carry.
  const [outcome] = compare([
    [OUTCOME, (logged) => outcomeOf(fn, logged)],
    [OUTCOME, (logged) => (hasFailed(fn, logged) ? outcomeOf(fn, logged) : OK)],
  ]);
  if (outcome) return [outcome];
  const failed = hasFailed(fn, pair[0]);
  const results = compare(resultReaders(call, failed, context));
  const isMemoryMoot = (failed && fn !== 0x29) || results.some(({ field }) => field.name !== "SI");
  return [
    ...results,
    ...(isMemoryMoot ? [] : ofOneEntry(call, compare(memoryReaders(call, pair, context)))),
    ...compare([[{ group: "output", name: "output" }, ({ printed }) => `"${printed}"`], ...HANDLER_READERS]),
    ...compare(failed && setsExtendedError(fn) ? EXTENDED_READERS : []),
    ...compare([...keptReaders(fn, failed), ...inputReaders(call.looks)]),
  ];
}

/** Two searches that have found different files differ in all else too. */
function ofOneEntry({ fn, dta }: PlannedCall, found: Found[]): Found[] {
  const name = dta !== undefined && isQuery(fn) && found.find(({ field }) => field.name === "name");
  return name ? [name] : found;
}

/** Also notes in `stale` what this call leaves different. */
function leaveOutStale(found: Found[], call: PlannedCall, stale: Set<string>): Found[] {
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

function partsSystems({ fn }: PlannedCall, pair: Pair, field: Field): boolean {
  if (isQuery(fn)) return false;
  switch (field.group) {
    case "outcome":
      return !pair.every((logged) => hasFailed(fn, logged));
    case "result":
      return !hasFailed(fn, pair[0]) && field.kind !== "number" && field.kind !== "handle";
    case "memory":
      return field.member.steers ?? false;
    default:
      return false;
  }
}
