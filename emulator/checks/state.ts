import { DEBUG, FLAG, GAP, HOOK, V86 } from "../../src/machine/v86/layout.js";
import { add, and, call, eq, get, has, leave, load, ne, not, or, put, shl, shr, when, type Value } from "../wat.js";

export const isVirtual86 = has(get(V86.FLAGS), FLAG.virtual86);
export const isRealMode = not(load(8, V86.PROTECTED_MODE));
export const ioLevel = shr(and(get(V86.FLAGS), FLAG.ioPrivilege), 12);
/** Whether PUSHF, POPF and INT n go to the monitor. */
export const trapsSensitive = and(isVirtual86, ne(ioLevel, 3));
/** Neither real nor virtual 8086 mode. */
export const usesDescriptors = not(or(isRealMode, isVirtual86));

/** At privilege level 3, with the AC flag and CR0.AM, which are the same bit. */
export const checksAlignment = and(
  eq(load(8, V86.CPL), 3),
  has(and(get(V86.FLAGS), get(V86.CR0)), FLAG.alignmentCheck),
);
export const hasBreakpoints = has(get(V86.DR7), DEBUG.enables);

/** Whether the processor must run one instruction at a time, with every check. */
export const isCareful = or(
  ne(or(get(HOOK.DEBUG_PENDING), get(HOOK.DEBUG_HELD), and(get(V86.FLAGS), FLAG.trap)), 0),
  hasBreakpoints,
  checksAlignment,
);

export const baseOf = (segment: Value): string => get(add(V86.SEGMENT_BASES, shl(segment, 2)));
export const limitOf = (segment: Value): string => get(add(V86.SEGMENT_LIMITS, shl(segment, 2)));
export const accessByteOf = (segment: Value): string => load(8, segment, V86.SEGMENT_ACCESS);
export const isNull = (segment: Value): string => load(8, segment, V86.SEGMENT_IS_NULL);

export const noteGap = (gap: keyof typeof GAP): string => put(HOOK.GAPS, or(get(HOOK.GAPS), GAP[gap]));

/** For code of v86's that stores registers after a page fault, by when a task gate would have replaced them. */
export const deferringPageFault = (code: string): string =>
  `${put(HOOK.DEFERS_PAGE_FAULT, 1)} ${code} ${put(HOOK.DEFERS_PAGE_FAULT, 0)}`;

/** Raises an exception at the start of the current instruction, and leaves the function. */
export const fault = (vector: Value, result?: Value): string => `${call("$raise", vector, 0)} ${leave(result)}`;
export const faultIf = (condition: Value, vector: Value, result?: Value): string =>
  when(condition, fault(vector, result));
