import type { Damage, FileChange } from "../../contract/effects.js";
import { ATTRIBUTE, DELETED, NAME_BYTES, isLongNamePiece } from "../../disk/fat/slot.js";
import { joinPath } from "../../disk/fat/volume.js";
import { hex } from "../../support/hex.js";
import { decodeCp437 } from "../../support/text.js";
import type { RawVolume } from "../inspect/raw-volume.js";

/** A directory entry, with the folder that holds it. */
export interface Slot {
  folder: Entry;
  bytes: Buffer;
  isDuplicate: boolean;
}

/** A file, a folder or the label, whose chain has been followed. */
export interface Entry {
  path: string;
  type: FileChange["type"];
  attributes: number;
  size: number;
  /** The date in the high word and the time in the low one. */
  stamp: number;
  /** The first cluster, as the directory has it. */
  first: number;
  /** The root of FAT12 and FAT16 has no list. */
  clusters: number[] | undefined;
  /** As much of the content as the chain holds. */
  read(): Buffer;
}

export interface Fault {
  kind: Extract<Damage, { path: string }>["kind"];
  entry: Entry;
  detail: string;
}

const FIELD = { attributes: 0x0b, stamp: 0x16, cluster: 0x1a, size: 0x1c };
const STEM_BYTES = 8;
const DOTS = [".".padEnd(NAME_BYTES), "..".padEnd(NAME_BYTES)];
/** No name of a file is so short. */
const LABEL_KEY = "label";
const ESCAPED_E5 = 0x05;

/** The files of a volume, opened one by one as they are needed. It notes what is wrong with those. */
export class Tree {
  readonly volume: RawVolume;
  readonly root: Entry;
  /** The path of the open entry that has each cluster. */
  readonly claimed = new Map<number, string>();
  readonly faults: Fault[] = [];

  constructor(volume: RawVolume) {
    const { rootCluster: first } = volume.layout;
    this.volume = volume;
    const read = (): Buffer => Buffer.alloc(0);
    this.root = { path: "", type: "folder", attributes: 0, size: 0, stamp: 0, first, clusters: undefined, read };
    if (first) this.#follow(this.root);
  }

  /** By their names as they are stored, so that no two spellings pass for one. */
  list(folder: Entry): Map<string, Slot> {
    const slots = new Map<string, Slot>();
    const counts = new Map<string, number>();
    for (const bytes of this.volume.slots(this.volume.extentsOf(folder.clusters))) {
      if (bytes[0] === DELETED || isLongNamePiece(bytes)) continue;
      const name = typeOf({ folder, bytes }) === "label" ? LABEL_KEY : bytes.toString("latin1", 0, NAME_BYTES);
      if (folder !== this.root && DOTS.includes(name)) continue;
      const count = counts.get(name) ?? 0;
      counts.set(name, count + 1);
      slots.set(count > 0 ? `${name}${count}` : name, { folder, bytes, isDuplicate: count > 0 });
    }
    return slots;
  }

  open(slot: Slot): Entry {
    const { folder, bytes, isDuplicate } = slot;
    const type = typeOf(slot);
    const entry: Entry = {
      path: type === "label" ? "" : joinPath(folder.path, nameOf(bytes)),
      type,
      attributes: bytes.readUInt8(FIELD.attributes),
      size: type === "file" ? bytes.readUInt32LE(FIELD.size) : 0,
      stamp: bytes.readUInt32LE(FIELD.stamp),
      first: this.volume.clusterOf(bytes),
      clusters: [],
      read: () => (type === "label" ? bytes.subarray(0, NAME_BYTES) : this.#read(entry)),
    };
    if (isDuplicate) this.faults.push({ kind: "duplicate-name", entry, detail: "is in its folder twice" });
    const isWhole = (entry.first === 0 && type !== "folder") || this.#follow(entry);
    if (isWhole && type === "file") this.#checkSize(entry);
    if (isWhole && type === "folder") this.#checkDots(entry, folder === this.root ? 0 : folder.first);
    return entry;
  }

  /** Looks a path up, and opens it with the folders on the way. */
  find(path: string): Entry | undefined {
    let entry = this.root;
    for (const name of path.split("\\")) {
      const slots = entry.type === "folder" ? [...this.list(entry).values()] : [];
      const slot = slots.find((each) => typeOf(each) !== "label" && nameOf(each.bytes) === name);
      if (!slot) return undefined;
      entry = this.open(slot);
    }
    return entry;
  }

  /** Gives whether the chain is whole. */
  #follow(entry: Entry): boolean {
    const { clusters, broken } = this.volume.chain(entry.first, entry.path, this.claimed);
    entry.clusters = clusters;
    const kind = broken?.kind === "shared" ? "shared-cluster" : "broken-chain";
    if (broken) this.faults.push({ kind, entry, detail: broken.message });
    return !broken;
  }

  #checkSize(entry: Entry): void {
    const [count, needed] = [entry.clusters?.length, Math.ceil(entry.size / this.volume.layout.clusterBytes)];
    const detail = `has ${entry.size} bytes in a chain of ${count} clusters, and needs ${needed}`;
    if (count !== needed) this.faults.push({ kind: "chain-size", entry, detail });
  }

  #checkDots(entry: Entry, parent: number): void {
    const [own, up] = this.volume.slots(this.volume.extentsOf(entry.clusters?.slice(0, 1)));
    const leads = (bytes: Buffer | undefined, index: number, cluster: number): boolean =>
      bytes !== undefined &&
      bytes.toString("latin1", 0, NAME_BYTES) === DOTS[index] &&
      this.volume.clusterOf(bytes) === cluster;
    if (leads(own, 0, entry.first) && leads(up, 1, parent)) return;
    this.faults.push({ kind: "dot-entries", entry, detail: 'does not start with a right "." and ".."' });
  }

  #read({ clusters = [], size }: Entry): Buffer {
    const { volume } = this;
    const { clusterBytes } = volume.layout;
    const extents = volume.extentsOf(clusters.slice(0, Math.ceil(size / clusterBytes)));
    return Buffer.concat(
      extents.map(({ offset }, index) =>
        volume.read({ offset, bytes: Math.min(clusterBytes, size - index * clusterBytes) }),
      ),
    );
  }
}

export function typeOf({ folder, bytes }: Pick<Slot, "folder" | "bytes">): Entry["type"] {
  const attributes = bytes.readUInt8(FIELD.attributes);
  if (attributes & ATTRIBUTE.label && folder.path === "") return "label";
  return attributes & ATTRIBUTE.directory ? "folder" : "file";
}

/** Whether two entries have the same name, attributes, first cluster and size. */
export function isSameSlot(a: Slot, b: Slot, volume: RawVolume): boolean {
  const isSame = (from: number, to?: number): boolean => a.bytes.compare(b.bytes, from, to, from, to) === 0;
  return (
    isSame(0, FIELD.attributes + 1) && isSame(FIELD.size) && volume.clusterOf(a.bytes) === volume.clusterOf(b.bytes)
  );
}

/** NAME.EXT for eleven padded bytes. A byte that would change the meaning of a path is written as `<2E>`. */
export function nameOf(bytes: Buffer): string {
  const raw = Buffer.from(bytes.subarray(0, NAME_BYTES));
  if (raw[0] === ESCAPED_E5) raw[0] = DELETED;
  const [stem, extension] = [raw.subarray(0, STEM_BYTES), raw.subarray(STEM_BYTES)].map((part) =>
    decodeCp437(part)
      .replace(/ +$/, "")
      .replace(/[^ -\uffff]|[./\\:<]/g, (character) => `<${hex(character.charCodeAt(0), 2)}>`),
  );
  return extension ? `${stem}.${extension}` : stem || "<20>";
}
