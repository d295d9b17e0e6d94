import { FLAG } from "../../../src/machine/v86/layout.js";
import type { Case } from "./batch.js";
import { AT, FIELD } from "./layout.js";

const VECTOR = { debug: 1, breakpoint: 3, doubleFault: 8, stack: 12, protection: 13, page: 14, alignment: 17 };
const ACCESSED_AND_DIRTY = 0x60;
const FIRST_BREAKPOINT = { enables: 3, met: 1 };
const SAVED_FLAGS = FIELD.TASK + 0x24;
/** These may have pushed a part of their frame when they fault. */
const PUSHING = /call|enter|pusha/;
/** Each of these makes several accesses, so it can have a fault of its segment and one of its page. */
const MANY_ACCESSES = /movs|pusha|popa|(push|pop) W \[|retf|iret|far|enter/;

/** Clears what Intel's manuals leave open, and where Bochs 2.7 parts from them. scenarios.ts keeps clear of three more such places. */
export function excuseBochs(item: Case, ours: Buffer, theirs: Buffer): void {
  const { source, topic } = item;
  const vector = theirs[FIELD.VECTOR];
  const hasFaulted = vector !== VECTOR.breakpoint && vector !== VECTOR.debug;
  const isOpen = hasTwoFaults(item, ours, theirs) || isBochsAlone(item, ours, theirs);
  for (const record of [ours, theirs]) {
    if (isOpen) record.fill(0);
    // The state that a double fault leaves is undefined.
    if (vector === VECTOR.doubleFault) record.fill(0, 0, FIELD.VECTOR).fill(0, FIELD.CR2);
    // How far an instruction got before its fault.
    if (hasFaulted || source.includes("enter"))
      for (let at = FIELD.PAGE_ENTRIES; at < FIELD.VECTOR; at += 4) record[at]! &= ~ACCESSED_AND_DIRTY;
    if (hasFaulted && (PUSHING.test(source) || topic === "interrupts")) record.fill(0, FIELD.MEMORY);
    // Which of two pages is found wanting first.
    if (vector === VECTOR.page && /pusha|popa|rep movs/.test(source)) record.fill(0, FIELD.ERROR_CODE, FIELD.DR6);
    // Whether DR6 shows a breakpoint that is not enabled.
    if (!(record[FIELD.DR7]! & FIRST_BREAKPOINT.enables)) record[FIELD.DR6]! &= ~FIRST_BREAKPOINT.met;
    // Bochs pushes no resume flag for a trap between the rounds of a REP.
    if (vector === VECTOR.debug && source.includes("rep")) record[SAVED_FLAGS + 2]! &= ~(FLAG.resume >> 16);
  }
}

function isBochsAlone({ source }: Case, ours: Buffer, theirs: Buffer): boolean {
  // Its ENTER also touches the new top of the stack, which the 486's manual does not ask for.
  if (source.includes("enter")) return theirs[FIELD.VECTOR] === VECTOR.page;
  // It pops before it looks at the I/O privilege level.
  const isTrapped = (ours.readUInt32LE(SAVED_FLAGS) & FLAG.virtual86) !== 0 && ours[FIELD.VECTOR] === VECTOR.protection;
  if (source.includes("popf")) return isTrapped && theirs[FIELD.VECTOR] !== VECTOR.breakpoint;
  // It does not wrap SP within the frame of a return. Here that leads to the absent pages below the aliases.
  return /retf|iret/.test(source) && ours[FIELD.VECTOR] === VECTOR.page && ours.readUInt32LE(FIELD.CR2) < AT.ALIASES;
}

/** Which of two faults comes first is left open. */
function hasTwoFaults({ source, topic }: Case, ours: Buffer, theirs: Buffer): boolean {
  const [low, high] = [ours[FIELD.VECTOR]!, theirs[FIELD.VECTOR]!].sort((a, b) => a - b);
  const isTransfer = topic === "interrupts" || source.includes("far");
  if (high === VECTOR.page || high === VECTOR.alignment)
    return (low === VECTOR.stack || low === VECTOR.protection) && (isTransfer || MANY_ACCESSES.test(source));
  // Bochs looks at the target's offset before it looks for room on the stack.
  const isBadOffset = theirs[FIELD.VECTOR] === VECTOR.protection && theirs.readUInt32LE(FIELD.ERROR_CODE) <= 1;
  return isTransfer && ours[FIELD.VECTOR] === VECTOR.stack && isBadOffset;
}
