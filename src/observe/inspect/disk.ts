import type { BlockSource } from "../../contract/block.js";
import { MAX_TABLE_ENTRIES, type Table, type TableEntry, type TableProblem } from "../../contract/inspection.js";
import { SLOT_BYTES } from "../../disk/fat/layout.js";
import { ATTRIBUTE, DELETED, isLongNamePiece } from "../../disk/fat/slot.js";
import { escaped } from "../../report/quoted.js";
import { paddedName, rawOf, tableOf } from "./memory-image.js";
import { RawVolume } from "./raw-volume.js";

/** A drive as the run found it and as it left it. A floppy drive may be empty at either time. */
export interface DriveStates {
  drive: string;
  before: BlockSource;
  after: BlockSource;
}

const SLOT = { attributes: 0x0b, firstLetter: 0x0d, time: 0x16, date: 0x18, size: 0x1c };
const UNUSED = Buffer.alloc(SLOT_BYTES);

/** The directory entries and FAT entries that differ. It reads the disks as they are, damage and all. */
export function inspectDisks(drives: DriveStates[]): Table {
  const entries: TableEntry[] = [];
  const problems: TableProblem[] = [];
  for (const { drive, ...states } of drives) {
    const [before, after] = [RawVolume.open(states.before, drive), RawVolume.open(states.after, drive)];
    if (!before && !after) continue;
    if (!before || !after || !before.hasLayoutOf(after)) {
      const message = `The boot sector of ${drive} does not describe the same FAT volume before and after the run.`;
      problems.push({ kind: "unknown-layout", message, ...(after && { raw: rawOf(after.bootSector()) }) });
      continue;
    }
    entries.push(...changedSlots(drive, before, after), ...changedClusters(drive, before, after));
    problems.push(...after.problems);
  }
  return tableOf(entries, problems);
}

function changedSlots(drive: string, before: RawVolume, after: RawVolume): TableEntry[] {
  const [old, now] = [before.directories(), after.directories()];
  const entries: TableEntry[] = [];
  // A removed directory's clusters are compared too, for the files that were deleted from it.
  for (const [cluster, { path, extents }] of new Map([...old, ...now])) {
    const isKept = now.has(cluster);
    const known = new Set(old.get(cluster)?.extents.map(({ offset }) => offset));
    let index = 0;
    for (const extent of extents) {
      const [was, is] = [known.has(extent.offset) ? before.read(extent) : undefined, after.read(extent)];
      for (let at = 0; at < extent.bytes && entries.length <= MAX_TABLE_ENTRIES; at += SLOT_BYTES, index++) {
        const [a, b] = [was?.subarray(at, at + SLOT_BYTES) ?? UNUSED, is.subarray(at, at + SLOT_BYTES)];
        if (a.equals(b) || (!isKept && after.isInUse(extent))) continue;
        const place = { type: "directory", drive, folder: `\\${path}`, index };
        entries.push({ ...place, before: describeSlot(a, before), after: describeSlot(b, after) });
      }
    }
  }
  return entries;
}

function describeSlot(bytes: Buffer, volume: RawVolume): Record<string, string | number> {
  const raw = rawOf(bytes);
  if (bytes[0] === 0) return { state: "unused", raw };
  if (isLongNamePiece(bytes)) return { state: "long name", raw };
  const isDeleted = bytes[0] === DELETED;
  const attributes = bytes.readUInt8(SLOT.attributes);
  const letter = bytes.subarray(SLOT.firstLetter, SLOT.firstLetter + 1);
  return {
    state: isDeleted ? "deleted" : attributes & ATTRIBUTE.label ? "label" : "in use",
    name: paddedName(isDeleted ? Buffer.concat([Buffer.from("?"), bytes.subarray(1)]) : bytes),
    // DR DOS keeps it there, where later systems have part of the time of creation.
    ...(isDeleted && letter[0] !== 0 && { byte0D: escaped(letter) }),
    attributes,
    cluster: volume.clusterOf(bytes),
    size: bytes.readUInt32LE(SLOT.size),
    time: bytes.readUInt16LE(SLOT.time),
    date: bytes.readUInt16LE(SLOT.date),
    raw,
  };
}

/** One entry stands for all copies of the FAT, unless they disagree. */
function changedClusters(drive: string, before: RawVolume, after: RawVolume): TableEntry[] {
  const copies = after.layout.fatOffsets.map((_, copy) => copy);
  return after.changedClusters(before, MAX_TABLE_ENTRIES + 1).flatMap((cluster) => {
    const changes = copies.map((copy) => ({
      before: before.describeLink(cluster, copy),
      after: after.describeLink(cluster, copy),
    }));
    const isAgreed = new Set(changes.map((change) => JSON.stringify(change))).size === 1;
    const place = { type: "fat", drive, cluster };
    return isAgreed
      ? [{ ...place, ...changes[0] }]
      : changes.map((change, n) => ({ ...place, copy: n + 1, ...change }));
  });
}
