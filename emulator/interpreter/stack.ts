import { SEGMENT } from "../../src/machine/v86/layout.js";
import { add, below, jumpIf, set, store, sub, type Value } from "../wat.js";
import { loadPart, maskOf, storePart, wrap, type Mode } from "./mode.js";
import { SP, baseOf, locateIn, mustBeWritable } from "./operands.js";

/** Points `$stack` at so many slots from the offset `$top`. Slots that wrap around are uncommon. */
export function locateSlots(mode: Mode, slots: number): string {
  const bytes = (slots * mode.word) / 8;
  const wraps = below(sub(maskOf(mode.stack), bytes - 1), "$top");
  const located = locateIn(mode, "$stack", baseOf(SEGMENT.ss), "$top", bytes);
  return mode.kind === "real" ? located : `${jumpIf(wraps, "$uncommon")} ${located}`;
}

/** Makes room for so many slots, at `$stack`, which `stores` fill before the stack pointer moves. */
export function pushing(mode: Mode, slots: number, ...stores: string[]): string {
  return [
    set("$top", wrap(mode.stack, sub(loadPart(mode.stack, SP), (slots * mode.word) / 8))),
    locateSlots(mode, slots),
    mustBeWritable,
    ...stores,
    storePart(mode.stack, SP, "$top"),
  ].join(" ");
}

/** The first word ends up deepest. */
export function push(mode: Mode, ...words: Value[]): string {
  const offsetOf = (index: number): number => ((words.length - 1 - index) * mode.word) / 8;
  return pushing(mode, words.length, ...words.map((word, index) => store(mode.word, "$stack", word, offsetOf(index))));
}

/** Points `$stack` at the slots on top of the stack, or at those that another register points to, and changes nothing. */
export function locateTop(mode: Mode, slots: number, pointer = SP): string {
  return `${set("$top", loadPart(mode.stack, pointer))} ${locateSlots(mode, slots)}`;
}

/** Takes the slots that `locateTop` has found off the stack. */
export function release(mode: Mode, slots: number, extraBytes: Value = 0): string {
  return storePart(mode.stack, SP, add("$top", (slots * mode.word) / 8, extraBytes));
}

/** Leaves `$stack` pointing at the popped slots. */
export function pop(mode: Mode, slots: number, extraBytes: Value = 0): string {
  return `${locateTop(mode, slots)} ${release(mode, slots, extraBytes)}`;
}
