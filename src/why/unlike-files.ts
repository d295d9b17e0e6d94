import { isQuery } from "../calls/conventions.js";
import { argumentsOf, identityOf } from "../calls/identity.js";
import { functionOf } from "../calls/record.js";
import { isAbsolute } from "../calls/sectors.js";
import type { Row } from "../compare/align.js";
import type { CallDifference } from "../compare/calls.js";
import type { DetailedCall } from "../contract/experiment.js";
import type { Traces } from "./traces.js";

const READS = [0x0f, 0x14, 0x21, 0x23, 0x24, 0x27, 0x3d, 0x3e, 0x3f, 0x42, 0x4b00, 0x4b01, 0x4b03];
const OF_CONTENT = ["data", "result", "memory"];
export const FCB_CLOSE = 0x10;
/** It stands for whatever INT 26h has written. */
const ANY_SECTOR = "";

/** The files for which the two sides have not asked the same, up to the reference's `last` call: other data, names or calls. */
export function unlikeFiles(traces: Traces, last?: DetailedCall): Set<string> {
  const end = last ? traces.rows.findIndex(([call]) => call === last) : Infinity;
  const rows = traces.rows.filter(([a, b], at) => at <= end || (a ?? b)!.isShells);
  const unlike = spread(rows, traces, ([a, b]) => {
    const { number = 0 } = functionOf((a ?? b)!);
    const isAlike = a && b && a.written === b.written && (a.isShells || identityOf(a) === identityOf(b));
    return !isAlike && !isQuery(number) && !READS.includes(number);
  });
  // An exit need not close an FCB.
  const openByFcb = new Set<string>();
  for (const call of rows.map(([a, b]) => (a ?? b)!)) {
    for (const file of traces.filesOf(call)) {
      if (functionOf(call).number === FCB_CLOSE) openByFcb.delete(file);
      else if (call.fcb && call.written !== undefined) openByFcb.add(file);
    }
  }
  return new Set([...unlike, ...openByFcb]);
}

/** Whether a right DOS may give this other result: the two sides have written other bytes to the file, or another count. */
export function mayFollowFromWrites(traces: Traces, { calls: [call], fields: [first] }: CallDifference): boolean {
  if (!call || !first || !OF_CONTENT.includes(first.field.group)) return false;
  const isData = first.field.group === "data";
  const earlier = traces.rows.slice(
    0,
    traces.rows.findIndex(([each]) => each === call),
  );
  const unlike = spread(earlier, traces, ([a, b]) => {
    if ((a ?? b)!.written === undefined) return false;
    return !a || !b || (isData ? a.written !== b.written : argumentsOf(a) !== argumentsOf(b));
  });
  return namesOf(call, traces).some((name) => unlike.has(name));
}

/** The files of the rows that are unlike, and each name that such a file is given later. */
function spread(rows: Row[], traces: Traces, isUnlike: (row: Row) => boolean): Set<string> {
  const unlike = new Set<string>();
  for (const row of rows) {
    const names = row.flatMap((call) => (call ? namesOf(call, traces) : []));
    if (isUnlike(row) || names.some((name) => unlike.has(name))) for (const name of names) unlike.add(name);
  }
  return unlike;
}

function namesOf(call: DetailedCall, traces: Traces): string[] {
  return isAbsolute(call) ? [ANY_SECTOR] : traces.filesOf(call);
}
