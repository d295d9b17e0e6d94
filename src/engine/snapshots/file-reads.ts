import { SECTOR_BYTES, type BlockDevice } from "../../contract/block.js";
import { FIRST_CLUSTER, clusterOffset } from "../../disk/fat/layout.js";
import { unlessDamaged, volumeOf } from "../../disk/mount.js";
import type { Transfer } from "../../machine/drives/drives.js";

export interface FileReadsState {
  /** The files that have not been read, by their first sector. */
  unread: Map<number, string>;
  read: string[];
  /** How many of those the boot read. Undefined until it has ended. */
  byBoot?: number;
}

/** Notes which files of the boot disk the guest reads. A file counts when its first sector is transferred. */
export class FileReads {
  #state: FileReadsState = { unread: new Map(), read: [] };

  /** In the order in which they were first read. */
  get paths(): string[] {
    return [...this.#state.read];
  }

  get pathsOfBoot(): string[] {
    return this.#state.read.slice(0, this.#state.byBoot);
  }

  /** Only the first call after `begin` counts. */
  endBoot(): void {
    this.#state.byBoot ??= this.#state.read.length;
  }

  /** Before the boot: lists the files, but for those whose names the oracle has taken. */
  begin(disk: BlockDevice, replaced: string[]): void {
    const volume = volumeOf(disk);
    const files = unlessDamaged(() => volume?.walk()) ?? [];
    this.#state = { unread: new Map(), read: [] };
    for (const { path, isDirectory, cluster } of files) {
      if (!volume || isDirectory || cluster < FIRST_CLUSTER || replaced.includes(path)) continue;
      this.#state.unread.set(clusterOffset(volume.mount.layout, cluster) / SECTOR_BYTES, path);
    }
  }

  onTransfer({ kind, sector, count }: Transfer): void {
    const { unread, read } = this.#state;
    for (let at = sector; at < sector + count; at++) {
      const path = unread.get(at);
      if (path !== undefined && unread.delete(at) && kind === "read") read.push(path);
    }
  }

  save(): FileReadsState {
    return copyOf(this.#state);
  }

  restore(state: FileReadsState): void {
    this.#state = copyOf(state);
  }
}

function copyOf({ unread, read, byBoot }: FileReadsState): FileReadsState {
  return { unread: new Map(unread), read: [...read], byBoot };
}
