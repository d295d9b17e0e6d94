import type { MarkOptions, Marks } from "../contract/marks.js";
import type { CallOptions } from "../contract/oracle.js";

/** Gives the marks of the last run that `ask` makes. */
export async function marked<Result>(
  options: MarkOptions,
  call: CallOptions,
  ask: (call: CallOptions) => Promise<Result>,
): Promise<{ result: Result; marks: Marks }> {
  let marks: Marks = { log: new Uint8Array() };
  const result = await ask({ ...call, marks: { ...options, take: (taken) => (marks = taken) } });
  return { result, marks };
}
