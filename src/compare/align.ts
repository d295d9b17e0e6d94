import type { Pair } from "../calls/compare.js";
import { isQuery } from "../calls/conventions.js";
import { argumentsOf, identityOf, siteOf } from "../calls/identity.js";
import { functionOf } from "../calls/record.js";
import { registerOf } from "../calls/registers.js";
import { DOS } from "../calls/table/index.js";
import type { DetailedCall } from "../contract/experiment.js";
import { filesOfCalls } from "./files-of-calls.js";

/** A call that both sides made, or only one. */
export type Row = Pair<DetailedCall | undefined>;

/** Calls with one key match. A call with none matches nothing. */
type Key = (call: DetailedCall) => string | undefined;

const CLOCK_POLLS = [0x2a, 0x2c];
const KEY_POLLS = [0x0b, 0x4406];
const FN = { directConsole: 0x06, open: 0x3d, exitCode: 0x4d };
const IDLE_CALLS = [0x1680, 0x1689];
/** So many calls are searched for the place at which two runs meet again, before those are given up. */
const WINDOW = 256;
/** What a match costs more, in calls passed over, if the calls after it do not match too. */
const LONE_MATCH = 4;

/**
 * Sets the calls of two runs side by side. Calls match by their site and arguments. Between those, they match by site
 * alone, as under a temporary name, and then by function and file, as those of two different shells do.
 */
export function alignCalls([a, b]: Pair<DetailedCall[]>): Row[] {
  const files = new Map([...filesOfCalls(a), ...filesOfCalls(b)]);
  const exactly: Key = (call) => `${identityOf(call)} ${files.get(call)}`;
  const byFile: Key = (call) => {
    const { number = 0, spec } = functionOf(call);
    const hasPath = Object.values(spec.args ?? {}).includes("path");
    if (!hasPath && number !== FN.exitCode) return undefined;
    // Two shells look for a program along two paths.
    const isLookup = isQuery(number) || number === FN.open;
    return `${call.step} ${number} ${isLookup ? argumentsOf(call) : files.get(call)}`;
  };
  return match(withoutPolling(a), withoutPolling(b), [exactly, siteOf, byFile]);
}

/** How often a loop polls depends on the kernel's speed. Of each loop it keeps the first time, and each other key. */
function withoutPolling(calls: DetailedCall[]): DetailedCall[] {
  const seen = new Set<string>();
  return calls.filter((call) => {
    const answer = answerOfPoll(call);
    if (answer === undefined) seen.clear();
    if (answer === undefined || !call.after) return true;
    const key = `${siteOf(call)} ${answer}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** What tells one round of a polling loop from another. It is undefined for a call that is no poll. */
export function answerOfPoll(call: DetailedCall): string | undefined {
  const { number = 0 } = functionOf(call);
  const { interrupt, before, after = {} } = call;
  if (interrupt !== DOS) return IDLE_CALLS.includes(number) ? "" : undefined;
  if (CLOCK_POLLS.includes(number)) return "";
  if (KEY_POLLS.includes(number)) return String(registerOf(after, "AL"));
  const isEmptyRead = number === FN.directConsole && registerOf(before, "DL") === 0xff && registerOf(after, "ZF") === 1;
  return isEmptyRead ? "" : undefined;
}

function match(a: DetailedCall[], b: DetailedCall[], [key, ...looser]: Key[]): Row[] {
  if (!key || a.length === 0 || b.length === 0)
    return [...a.map((call): Row => [call, undefined]), ...b.map((call): Row => [undefined, call])];
  const [left, right] = [a.map(key), b.map(key)];
  const places = new Map<string | undefined, number[]>();
  right.forEach((each, at) => each === undefined || places.get(each)?.push(at) || places.set(each, [at]));
  const rows: Row[] = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length;) {
    const [nextI, nextJ] = findMeeting(left, right, places, i, j) ?? [a.length, b.length];
    if (nextI > i || nextJ > j) for (const row of match(a.slice(i, nextI), b.slice(j, nextJ), looser)) rows.push(row);
    if (nextI < a.length) rows.push([a[nextI], b[nextJ]]);
    [i, j] = [nextI + 1, nextJ + 1];
  }
  return rows;
}

/** The nearest two calls that match, from `i` and `j` on. */
function findMeeting(
  left: (string | undefined)[],
  right: (string | undefined)[],
  places: Map<string | undefined, number[]>,
  i: number,
  j: number,
): [number, number] | undefined {
  if (left[i] !== undefined && left[i] === right[j]) return [i, j];
  let best: { at: [number, number]; cost: number; end: number } | undefined;
  for (let at = i; at < left.length && (!best || (at - i < best.cost && at < best.end)); at++) {
    const other = firstFrom(places.get(left[at]) ?? [], j);
    if (other === undefined) continue;
    const cost = at - i + (other - j) + (left[at + 1] === right[other + 1] ? 0 : LONE_MATCH);
    if (!best || cost < best.cost) best = { at: [at, other], cost, end: best?.end ?? at + WINDOW };
  }
  return best?.at;
}

function firstFrom(sorted: number[], least: number): number | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < least) low = middle + 1;
    else high = middle;
  }
  return sorted[low];
}
