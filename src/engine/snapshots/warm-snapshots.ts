import { LRUCache } from "lru-cache";
import { piecesOf, type MachineSnapshot } from "../../machine/snapshot.js";
import type { BootFileWatchState } from "./boot-file-watch.js";

/** A machine at a place that a launcher has named, or where its boot failed on the way. */
export interface Snapshot {
  machine: MachineSnapshot;
  /** What the launcher keeps with it, which may be a `BootFailure`. */
  facts?: unknown;
  bootFiles?: BootFileWatchState;
  disksUsed?: string;
}

const MAX_BYTES = 48 * 1024 * 1024;
/** The four that one call may need stay, whatever their size. */
const ALWAYS_KEPT = 4;
const MAX_KEYS = 4096;

/** The snapshots that one thread keeps in memory. Those used longest ago go first. */
export class WarmSnapshots {
  readonly #kept = new LRUCache<string, Snapshot>({ max: MAX_KEYS });
  readonly #askedFor = new LRUCache<string, true>({ max: MAX_KEYS });

  /** True only the first time that it is asked of a key, as far as is remembered. */
  isFirstUse(key: string): boolean {
    if (this.#askedFor.has(key) || this.#kept.has(key)) return false;
    this.#askedFor.set(key, true);
    return true;
  }

  get(key: string): Snapshot | undefined {
    return this.#kept.get(key);
  }

  add(key: string, snapshot: Snapshot): Snapshot {
    this.#kept.set(key, snapshot);
    const counted = new Set<Uint8Array>();
    let total = 0;
    [...this.#kept.entries()].forEach(([name, { machine }], age) => {
      // Snapshots that were made one from another share what they have in common.
      for (const piece of piecesOf(machine)) {
        if (!counted.has(piece)) total += piece.length;
        counted.add(piece);
      }
      if (total > MAX_BYTES && age >= ALWAYS_KEPT) this.#kept.delete(name);
    });
    return snapshot;
  }
}
