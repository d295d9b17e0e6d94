import { commonFault, type BiosCall, type Served } from "./call.js";
import { BIOS } from "./data-area.js";
import { hardDiskShortcut } from "./hard-disk.js";
import { keyboardShortcut } from "./keyboard.js";
import { videoShortcut } from "./video.js";

const SHORTCUTS: Record<number, (call: BiosCall) => Served | undefined> = {
  [BIOS.video]: videoShortcut,
  [BIOS.disk]: hardDiskShortcut,
  [BIOS.keyboard]: keyboardShortcut,
};

/**
 * Does the work of the three BIOS calls in which short runs spend most of their instructions. Each takes only the
 * plain case, and leaves anything else to the BIOS, such as a page fault or a debug register. A test compares them
 * with the BIOS itself.
 */
export function takeShortcut(call: BiosCall, vector: number): Served | undefined {
  if (call.memory.isWatchedByGuest || commonFault(call)) return undefined;
  return SHORTCUTS[vector]?.(call);
}
