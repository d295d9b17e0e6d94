import type { DrivesState } from "./drives/drives.js";
import type { IdleSchedule } from "./idle.js";
import type { JitState } from "./jit.js";
import type { BoardState } from "./v86/index.js";

/** A whole machine as plain data, without its disk images. It can be stored, and any machine can restore it. */
export interface MachineSnapshot extends BoardState {
  drives: DrivesState;
}

/** One that was taken in the middle of a run, which goes on from it just as it did then. */
export interface RunningSnapshot extends MachineSnapshot {
  pace: Pace;
  isPaused: boolean;
}

/** What decides when the processor next compiles, or looks for an idle loop. */
export interface Pace {
  jit: JitState;
  idle: IdleSchedule;
  hadRoutineException: boolean;
}

/** The byte arrays that make up a snapshot's size. Snapshots that were made one from another share some. */
export function piecesOf({ memory, devices, drives }: MachineSnapshot): Uint8Array[] {
  const board = [...memory.ranges, ...memory.extended, ...devices.buffers].map(({ bytes }) => bytes);
  const tracks = [...drives.floppies.changes.values()].flatMap((changes) => [...changes.tracks.values()]);
  return [...board, ...drives.C.values(), ...drives.D.values(), ...tracks.flat().map(({ bytes }) => bytes)];
}

export interface SnapshotStore<Snapshot> {
  get(key: string): Snapshot | undefined;
  add(key: string, snapshot: Snapshot): unknown;
}
