import { SECTOR_BYTES, type BlockDevice } from "../../contract/block.js";
import { FIRST_CLUSTER, clusterOffset } from "../../disk/fat/layout.js";
import { unlessDamaged, volumeOf } from "../../disk/mount.js";
import type { Transfer } from "../../machine/drives/drives.js";

export interface FileReadsState {
  /** The files that have not been written over, by their first sector. It is replaced, and never changed. */
  files: ReadonlyMap<number, string>;
  read: string[];
  /** How many of those the boot read. Undefined until it has ended. */
  byBoot?: number;
}

/** `isReadAhead` says that the transfer began before the file, so that the guest may not have wanted it. */
export type ReadListener = (path: string, isReadAhead: boolean) => void;

/** Notes which files of the boot disk the guest reads. A file counts when its first sector is transferred. */
export class FileReads {
  #state: FileReadsState = { files: new Map(), read: [] };

  /** In the order in which they were first read. */
  get paths(): string[] {
    return [...this.#state.read];
  }

  get pathsOfBoot(): string[] {
    return this.#state.read.slice(0, this.#state.byBoot);
  }

  get isBooting(): boolean {
    return this.#state.byBoot === undefined;
  }

  /** Only the first call after `begin` counts. */
  endBoot(): void {
    this.#state.byBoot ??= this.#state.read.length;
  }

  /** Before the boot: lists the files, but for those whose names the oracle has taken. */
  begin(disk: BlockDevice, replaced: string[]): void {
    const volume = volumeOf(disk);
    const files = new Map<number, string>();
    for (const { path, isDirectory, cluster } of unlessDamaged(() => volume?.walk()) ?? []) {
      if (!volume || isDirectory || cluster < FIRST_CLUSTER || replaced.includes(path)) continue;
      files.set(clusterOffset(volume.mount.layout, cluster) / SECTOR_BYTES, path);
    }
    this.#state = { files, read: [] };
  }

  onTransfer({ kind, sector, count }: Transfer, onRead: ReadListener): void {
    const state = this.#state;
    for (let at = sector; at < sector + count; at++) {
      const path = state.files.get(at);
      if (path === undefined) continue;
      if (kind === "write") {
        state.files = new Map([...state.files].filter(([first]) => first !== at));
        continue;
      }
      if (!state.read.includes(path)) state.read.push(path);
      onRead(path, at > sector);
    }
  }

  save(): FileReadsState {
    return copyOf(this.#state);
  }

  restore(state: FileReadsState): void {
    this.#state = copyOf(state);
  }
}

function copyOf(state: FileReadsState): FileReadsState {
  return { ...state, read: [...state.read] };
}
