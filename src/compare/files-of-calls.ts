import { hasFailed } from "../calls/conventions.js";
import { bytesOf, functionOf } from "../calls/record.js";
import { registerOf } from "../calls/registers.js";
import { FCB, fcbStart } from "../calls/structures/fcb.js";
import { DOS } from "../calls/table/index.js";
import type { TracedCall } from "../contract/call.js";
import { baseName } from "../contract/effects.js";

const FN = { close: 0x3e, redirect: 0x46, parse: 0x29 };

/** The names, less their folders, of the files that each call is about: by a path, an FCB or a handle. */
export function filesOfCalls(calls: TracedCall[]): Map<TracedCall, string[]> {
  const files = new Map<TracedCall, string[]>();
  const handles = new Map<number | undefined, string[]>();
  for (const call of calls) {
    if (call.interrupt !== DOS) continue;
    const { number, spec } = functionOf(call);
    const { before, after } = call;
    const names = spec.args?.BX === "handle" ? (handles.get(before.bx) ?? []) : namesIn(call);
    if (number !== FN.parse) files.set(call, names);
    if (!after || hasFailed(spec, after)) continue;
    if (spec.results?.AX === "handle") handles.set(registerOf(after, "AX"), names);
    else if (number === FN.redirect) handles.set(before.cx, names);
    else if (number === FN.close) handles.delete(before.bx);
  }
  return files;
}

/** The paths and the FCBs' names that a call is given, or in the case of a temporary file, gives. */
export function pathsIn(call: TracedCall): string[] {
  const { args = {}, results = {} } = functionOf(call).spec;
  return Object.entries(args).flatMap(([location, kind]) => {
    const given = (location in results && call.buffersAfter[location]) || call.buffersBefore[location];
    const bytes = bytesOf(given);
    if (kind === "path") return bytes.toString("latin1");
    if (kind !== "fcb" && kind !== "rename-fcb") return [];
    const start = fcbStart(bytes[0]);
    return (kind === "fcb" ? [start] : [start, start + FCB.newName]).map((at) => nameInFcb(bytes.subarray(at)));
  });
}

function namesIn(call: TracedCall): string[] {
  return pathsIn(call).map((path) => baseName(path).toUpperCase().replace(/\.$/, ""));
}

function nameInFcb(fcb: Buffer): string {
  const part = (from: number, to: number): string => fcb.toString("latin1", FCB.name + from, FCB.name + to).trimEnd();
  return `${part(0, 8)}.${part(8, 11)}`.replace(/\.$/, "");
}
