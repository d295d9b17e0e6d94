import { functionOf } from "../../../../calls/record.js";
import { DOS } from "../../../../calls/table/index.js";
import { filesOfCalls } from "../../../../compare/files-of-calls.js";
import type { DetailedCall } from "../../../../contract/experiment.js";

/** The interpreter's log has room for about four times as many. */
const MAX_CALLS = 40;
const FIND_FIRST: Record<number, number> = { 0x12: 0x11, 0x4f: 0x4e };
const DIRECTORY_CALLS = [0x39, 0x3a, 0x3b];
const MEMORY_CALLS = [0x48, 0x49, 0x4a, 0x5801];
const OPENS = [0x0f, 0x16, 0x3c, 0x3d, 0x45, 0x5a, 0x5b, 0x6c];
/** By the function that reads a setting, the one that makes it. */
// prettier-ignore
const SETTERS: Record<number, number> = {
  0x19: 0x0e, 0x2a: 0x2b, 0x2c: 0x2d, 0x2f: 0x1a, 0x3300: 0x3301, 0x3700: 0x3701, 0x54: 0x2e, 0x5800: 0x5801,
};
const GET_EXTENDED_ERROR = 0x59;

/** The calls of a run that `last` depends on, and then that one: those on its files, its search, or its setting. */
export function sliceOf(calls: DetailedCall[], last: DetailedCall, files = filesOfCalls(calls)): DetailedCall[] {
  const fn = numberOf(last);
  const earlier = calls.slice(0, calls.indexOf(last)).filter(({ interrupt, after }) => interrupt === DOS && after);
  const failed = fn === GET_EXTENDED_ERROR && earlier.findLast(({ after = {} }) => (after.flags ?? 0) & 1);
  if (failed) return [...sliceOf(calls, failed, files), last];
  const search = earlier.findLastIndex(
    (call) => numberOf(call) === FIND_FIRST[fn] && /[*?]/.test(`${files.get(call)}`),
  );
  if (search >= 0) {
    const more = earlier.slice(search).filter((call) => numberOf(call) === fn);
    return [...sliceOf(calls, earlier[search]!, files), ...more.slice(0, MAX_CALLS), last];
  }
  const names = new Set(files.get(last));
  const needed = earlier.toReversed().filter((call) => {
    const own = files.get(call) ?? [];
    // A rename brings in the file's other name.
    if (own.some((name) => names.has(name))) return own.map((name) => names.add(name));
    if (MEMORY_CALLS.includes(fn)) return MEMORY_CALLS.includes(numberOf(call)) && call.psp === last.psp;
    return (
      numberOf(call) === SETTERS[fn] || ((names.size > 0 || fn === 0x47) && DIRECTORY_CALLS.includes(numberOf(call)))
    );
  });
  const opens = needed.slice(MAX_CALLS).filter((call) => OPENS.includes(numberOf(call)));
  return [...[...needed.slice(0, MAX_CALLS), ...opens.slice(0, 2)].reverse(), last];
}

/** One slice for each file of a run, which ends at the last call on that file. */
export function slicesByFile(calls: DetailedCall[]): Map<string, () => DetailedCall[]> {
  const files = filesOfCalls(calls);
  const slices = new Map<string, () => DetailedCall[]>();
  for (const [call, names] of files)
    for (const name of call.after ? names : []) slices.set(name, () => sliceOf(calls, call, files));
  return slices;
}

export function numberOf(call: DetailedCall): number {
  return functionOf(call).number ?? 0;
}
