export const SECTOR_BYTES = 512;

/** Bytes read on demand, so that no disk is ever whole in memory. */
export interface BlockSource {
  readonly size: number;
  /** The range must lie inside `size`. The caller must not change what it gets. */
  read(offset: number, length: number): Uint8Array;
}

export interface BlockDevice extends BlockSource {
  write(offset: number, bytes: Uint8Array): void;
}

export interface Geometry {
  cylinders: number;
  heads: number;
  sectors: number;
}

/** A raw disk on this host that boots DOS. It never changes, and can be posted to a worker. */
export interface BootDisk {
  name: string;
  /** This hashes the user's decoded disks and import options. */
  imageSha256: string;
  /** Names the bytes at `path`: snapshots are keyed by it. */
  diskSha256: string;
  path: string;
  /** As INT 13h must report it for this disk to boot. */
  geometry: Geometry;
  /** It is a floppy, which boots in A: on a PC with no hard disk. */
  isFloppy?: boolean;
  /** The next step, should the file turn out to be damaged. */
  remedy?: string;
}

/**
 * A file bound for C:, its path already checked: upper case, 8.3, backslashes, relative to `C:\`.
 * An empty folder is one whose path ends in a backslash.
 */
export interface DosFile {
  path: string;
  bytes: Uint8Array;
}
