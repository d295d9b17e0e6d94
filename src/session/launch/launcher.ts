import type { BlockDevice, DosFile } from "../../contract/block.js";
import type { Effects } from "../../contract/effects.js";
import type { CheckedRequest } from "../../contract/request.js";
import type { Machine } from "../../machine/machine.js";
import type { Instrument } from "../events.js";
import type { SingleAction } from "../keyboard/keys.js";
import type { BootFailure } from "./booting.js";
import type { Steps } from "./steps.js";

/** One way of getting a request's program to run. */
export type Launcher = (context: LaunchContext) => Run | BootFailure;

export interface LaunchContext {
  machine: Machine;
  request: CheckedRequest;
  /** These must be on the boot drive before the first line. */
  files: { list: DosFile[]; sha256: string };
  clock: string;
  instruments: readonly Instrument[];
  bookmarks?: Bookmarks;
  /** Whether the boot disk is read after the run, whatever the request collects. */
  keepsDisk?: boolean;
  /** Whether the boot disk has a FAT volume. */
  hasVolume(): boolean;
  /**
   * Takes the machine to the first instruction of its boot sector, with the request's boot files on the disk. `edit`
   * may change that further. Gives false if the BIOS finds nothing to boot.
   */
  powerOn(edit?: DiskEdit): boolean;
  /**
   * Restores the snapshot that is kept under `key` for this PC and its boot files, and gives the facts kept with it. If
   * there is none, `make` first takes the machine there. It may call `resume` for an earlier stage. A `BootFailure`
   * is kept like any facts, since the boot would fail in the same way for every case of a suite.
   */
  resume<Facts>(key: string, make: () => Facts, options?: ResumeOptions): Facts;
}

/** How many items of `input` have been done, and how many lines begun. Nothing beyond them has shaped the run so far. */
export interface ScriptPlace {
  items: number;
  lines: number;
}

/** Places in scripts from which a run can go on. `actions` are the request's whole script. */
export interface Bookmarks {
  /** Takes the machine to the furthest place that is kept on this script's way, and gives what was saved there. */
  restore(actions: SingleAction[]): unknown;
  /** Keeps the machine and what `save` gives, if that is something, and the way here was long enough. */
  offer(place: ScriptPlace, actions: SingleAction[], save: () => unknown): void;
}

/** Gives the paths of the files that it has replaced with something else, if any. */
export type DiskEdit = (disk: BlockDevice) => string[] | void;

export interface ResumeOptions {
  /**
   * `stored`: other processes find it too. `if-asked-again`: no snapshot is taken the first time. Default: in memory.
   */
  keep?: "stored" | "if-asked-again";
  /** Whether an instrument watches `make`. Then it runs in any case, and is not kept, since it may be abandoned. */
  isWatched?: boolean;
}

/** A run that is over, with the machine still where it ended. */
export interface Run extends Steps {
  machine: Machine;
  /** All that the steps printed. */
  output: Uint8Array;
  bootOutput: string;
  prompts?: Effects["prompts"];
  /** Has DOS write what it still holds in its buffers, after a run that completed. */
  flush?: () => void;
}

/** The instruments that watch a stage. */
export function watching({ instruments }: LaunchContext, stage: "boot" | "shell"): Instrument[] {
  return instruments.filter(({ from }) => from === "boot" || from === stage);
}
