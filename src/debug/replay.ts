import type { Instrument } from "../session/events.js";
import type { Machine } from "../machine/machine.js";
import type { Module } from "./modules.js";

/** A run that has been made once, and can be made again. */
export interface Replayable {
  machine: Machine;
  /** The symbols of its programs and of its kernel. */
  modules: Module[];
  /** Makes the same run with one more instrument, and gives whether it had the same answer. */
  replay(instrument: Instrument): boolean;
}

/** Thrown between slices, to end a replay that has shown all that is wanted. */
export class EnoughSeen extends Error {}

/** Gives false if the replay ran to its end and had another answer. */
export function replayUntilSeen(run: Replayable, instrument: Instrument): boolean {
  try {
    return run.replay(instrument);
  } catch (error) {
    if (error instanceof EnoughSeen) return true;
    throw error;
  }
}
