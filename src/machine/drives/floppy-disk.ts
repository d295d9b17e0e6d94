import { SECTOR_BYTES, type BlockDevice, type Geometry } from "../../contract/block.js";
import type { Medium } from "../description.js";

/** Where a sector is: the track under the head, and the number in its address mark. */
export interface SectorAddress {
  cylinder: number;
  head: number;
  id: number;
}

export interface Sector {
  id: number;
  bytes: Uint8Array;
}

/** The tracks that differ from the image. Never changed once made, so snapshots share them. */
export interface FloppyChanges {
  tracks: ReadonlyMap<number, readonly Sector[]>;
  isReformatted: boolean;
}

const NO_CHANGES: FloppyChanges = { tracks: new Map(), isReformatted: false };
const BPB = { totalSectors: 0x13, trackSectors: 0x18, heads: 0x1a };
export const MAX_CYLINDERS = 84;
/** What one turn of the densest disk can hold. */
export const MAX_TRACK_BYTES = 25_000;

/**
 * A floppy as tracks of numbered sectors, so that the guest can format it to another size. As a `BlockDevice` it is the
 * raw image that those tracks make.
 */
export class FloppyDisk implements BlockDevice {
  readonly medium: Medium;
  readonly #badSectors: ReadonlySet<number>;
  readonly #tracks: Map<number, readonly Sector[]>;
  #isReformatted: boolean;

  constructor(medium: Medium, { tracks, isReformatted } = NO_CHANGES) {
    this.medium = medium;
    this.#badSectors = new Set(medium.badSectors);
    this.#tracks = new Map(tracks);
    this.#isReformatted = isReformatted;
  }

  /** After a format, what the new boot sector says, if the first track bears it out. */
  get geometry(): Geometry {
    if (!this.#isReformatted) return this.medium.geometry;
    const onTrack = this.track(0, 0).length;
    const boot = Buffer.alloc(SECTOR_BYTES);
    boot.set(this.readSector({ cylinder: 0, head: 0, id: 1 })?.subarray(0, SECTOR_BYTES) ?? []);
    const [sectors, heads] = [boot.readUInt16LE(BPB.trackSectors), boot.readUInt16LE(BPB.heads)];
    const cylinders = boot.readUInt16LE(BPB.totalSectors) / (sectors * heads);
    const fits = sectors <= onTrack && heads <= 2 && cylinders >= 1 && cylinders <= MAX_CYLINDERS;
    if (fits && Number.isInteger(cylinders)) return { cylinders, heads, sectors };
    return { ...this.medium.geometry, sectors: onTrack };
  }

  get size(): number {
    const { cylinders, heads, sectors } = this.geometry;
    return cylinders * heads * sectors * SECTOR_BYTES;
  }

  save(): FloppyChanges {
    return { tracks: new Map(this.#tracks), isReformatted: this.#isReformatted };
  }

  /** The parts of the raw image that may differ from an earlier state of this disk. */
  writtenSince(earlier = NO_CHANGES): { offset: number; bytes: number }[] {
    const { heads, sectors } = this.geometry;
    const bytes = sectors * SECTOR_BYTES;
    return [...this.#tracks]
      .filter(([key, track]) => track !== earlier.tracks.get(key))
      .map(([key]) => ({ offset: ((key >> 8) * heads + (key & 0xff)) * bytes, bytes }));
  }

  /** Nothing if the track has no such sector. */
  readSector(address: SectorAddress): Uint8Array | undefined {
    const changed = this.#tracks.get(trackKey(address.cylinder, address.head));
    if (changed) return changed.find(({ id }) => id === address.id)?.bytes;
    const sector = sectorNumber(this.medium.geometry, address);
    return sector === undefined ? undefined : this.medium.image.read(sector * SECTOR_BYTES, SECTOR_BYTES);
  }

  /** The disk keeps `bytes`. */
  writeSector({ cylinder, head, id }: SectorAddress, bytes: Uint8Array): void {
    const track = this.track(cylinder, head).map((sector) => (sector.id === id ? { id, bytes } : sector));
    this.#tracks.set(trackKey(cylinder, head), track);
  }

  track(cylinder: number, head: number): readonly Sector[] {
    const changed = this.#tracks.get(trackKey(cylinder, head));
    if (changed) return changed;
    const ids = Array.from({ length: this.medium.geometry.sectors }, (_, index) => index + 1);
    return ids.flatMap((id) => {
      const bytes = this.readSector({ cylinder, head, id });
      // A copy, since a view would bring the whole image into a snapshot.
      return bytes ? [{ id, bytes: new Uint8Array(bytes) }] : [];
    });
  }

  formatTrack(cylinder: number, head: number, sectors: Sector[]): void {
    this.#tracks.set(trackKey(cylinder, head), sectors);
    this.#isReformatted = true;
  }

  /** A flaw of the surface: formatting does not cure it. */
  isBad(address: SectorAddress): boolean {
    return this.#badSectors.has(sectorNumber(this.medium.geometry, address) ?? -1);
  }

  /** A sector that no track has reads as zeros. */
  read(offset: number, length: number): Uint8Array {
    if (this.#tracks.size === 0) return this.medium.image.read(offset, length);
    const bytes = new Uint8Array(length);
    for (const { address, from, to, at } of this.#spans(offset, length)) {
      bytes.set(this.readSector(address)?.subarray(from, to) ?? [], at);
    }
    return bytes;
  }

  write(offset: number, bytes: Uint8Array): void {
    for (const { address, from, to, at } of this.#spans(offset, bytes.length)) {
      const old = this.readSector(address);
      if (old?.length !== SECTOR_BYTES) continue;
      const sector = new Uint8Array(old);
      sector.set(bytes.subarray(at, at + to - from), from);
      this.writeSector(address, sector);
    }
  }

  /** The part `from` to `to` of each sector in a range of the raw image, and its place `at` in that range. */
  *#spans(offset: number, length: number): Generator<{ address: SectorAddress; from: number; to: number; at: number }> {
    const { heads, sectors } = this.geometry;
    for (let sector = Math.floor(offset / SECTOR_BYTES); sector * SECTOR_BYTES < offset + length; sector++) {
      const [start, track] = [sector * SECTOR_BYTES, Math.floor(sector / sectors)];
      const address = { cylinder: Math.floor(track / heads), head: track % heads, id: (sector % sectors) + 1 };
      const from = Math.max(0, offset - start);
      yield { address, from, to: Math.min(SECTOR_BYTES, offset + length - start), at: start + from - offset };
    }
  }
}

/** Counted from 0; nothing if the address lies outside the geometry. */
export function sectorNumber(geometry: Geometry, { cylinder, head, id }: SectorAddress): number | undefined {
  const isInside = cylinder < geometry.cylinders && head < geometry.heads && id >= 1 && id <= geometry.sectors;
  return isInside ? (cylinder * geometry.heads + head) * geometry.sectors + id - 1 : undefined;
}

function trackKey(cylinder: number, head: number): number {
  return (cylinder << 8) | head;
}
