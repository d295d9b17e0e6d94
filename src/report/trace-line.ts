import { DOS } from "../calls/table/index.js";
import type { TraceEntry } from "../contract/transcript.js";
import { hex } from "../support/hex.js";
import { registerLine, showPlace } from "./stop-text.js";

/** A call on one line, in the manner of strace. */
export function traceLine(call: TraceEntry): string {
  return `${callTitle(call)}(${call.args})${call.result && " = "}${call.result}`;
}

/** The same, and below it what a detailed trace adds: the caller, all registers, and those that came back changed. */
export function traceLines(call: TraceEntry): string[] {
  const { before, after, caller } = call;
  if (!before || !caller) return [traceLine(call)];
  const [entry, exit] = [before, after ?? before].map((registers) => registerLine(registers).split(" "));
  const changed = exit!.filter((each) => !entry!.includes(each) && !each.startsWith("IP="));
  return [
    traceLine(call),
    `    from ${showPlace({ ...call, address: caller })}: ${entry!.filter((each) => !/^(CS|IP)=/.test(each)).join(" ")}`,
    ...(changed.length > 0 ? [`    returns ${changed.join(" ")}`] : []),
    ...clobberLines(call),
  ];
}

export function clobberLines({ clobberedAt = {} }: Pick<TraceEntry, "clobberedAt">): string[] {
  return Object.entries(clobberedAt).map(([name, place]) => `    ${name.toUpperCase()} was last changed at ${place}`);
}

/** `3Dh open`, or `INT 13h 02h read sectors`. */
export function callTitle(call: TraceEntry): string {
  return [serviceOf(call), call.function, call.name].filter(Boolean).join(" ");
}

/** Nothing for INT 21h, which most calls are. */
function serviceOf({ interrupt = DOS }: TraceEntry): string {
  if (interrupt === "driver") return interrupt;
  return interrupt === DOS ? "" : `INT ${hex(interrupt, 2)}h`;
}
