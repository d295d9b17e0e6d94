import { inflateRawSync } from "node:zlib";
import { SECTOR_BYTES, type BlockSource } from "../../contract/block.js";
import { attempt } from "../../support/attempt.js";
import { blockedDisk, countBlocks, type BlockPlace } from "./blocks.js";
import { checkRange, damaged, readRange, refused, type Container } from "./container.js";
import { needsConverting, withQemu } from "./foreign.js";

const HEADER = {
  bytes: 104,
  version: 4,
  backingOffset: 8,
  backingLength: 16,
  clusterBits: 20,
  size: 24,
  encryption: 32,
  l1Entries: 36,
  l1Offset: 40,
  incompatible: 72,
};
const MAX_CLUSTER_BITS = 21;
const MAX_NAME_BYTES = 1023;
const ENTRY_BYTES = 8;
const OFFSET_MASK = 0x00ff_ffff_ffff_fe00n;
const COMPRESSED_BIT = 62n;
const ZERO_FLAG = 1n;
/** Of the incompatible features, only "dirty" leaves the data as it is: it is about reference counts. */
const DIRTY = 1n;
const CORRUPT = 2n;
const FEATURES = new Map([
  [4n, "an external data file"],
  [8n, "zstd compression"],
  [16n, "subclusters"],
]);

/** QEMU's disk, versions 2 and 3: two levels of tables lead to each cluster. */
export function readQcow2(container: Container): BlockSource {
  const header = readRange(container, 0, HEADER.bytes);
  checkReadable(container, header);
  const size = Number(header.readBigUInt64BE(HEADER.size));
  const clusterBits = header.readUInt32BE(HEADER.clusterBits);
  if (clusterBits > MAX_CLUSTER_BITS) throw damaged(container, `it has clusters of 2^${clusterBits} bytes`);
  const clusterBytes = 2 ** clusterBits;
  const perTable = clusterBytes / ENTRY_BYTES;
  const tables = Math.ceil(countBlocks(container, size, clusterBytes) / perTable);
  if (header.readUInt32BE(HEADER.l1Entries) < tables) throw damaged(container, "its cluster table is too short");
  const l1 = readRange(container, Number(header.readBigUInt64BE(HEADER.l1Offset)), tables * ENTRY_BYTES);

  let l2: { index: number; entries: Buffer | undefined } | undefined;
  return blockedDisk(container, size, clusterBytes, (cluster) => {
    const index = Math.floor(cluster / perTable);
    if (l2?.index !== index) {
      const offset = Number(l1.readBigUInt64BE(index * ENTRY_BYTES) & OFFSET_MASK);
      l2 = { index, entries: offset ? readRange(container, offset, clusterBytes) : undefined };
    }
    const entry = l2.entries?.readBigUInt64BE((cluster % perTable) * ENTRY_BYTES);
    if (!entry) return undefined;
    if ((entry >> COMPRESSED_BIT) & 1n) return compressedCluster(container, entry, clusterBits);
    return entry & ZERO_FLAG ? undefined : Number(entry & OFFSET_MASK) || undefined;
  });
}

function checkReadable(container: Container, header: Buffer): void {
  const version = header.readUInt32BE(HEADER.version);
  if (version !== 2 && version !== 3) throw needsConverting(container, `is a qcow of version ${version}`, withQemu);
  const backingOffset = Number(header.readBigUInt64BE(HEADER.backingOffset));
  if (backingOffset) {
    const length = Math.min(header.readUInt32BE(HEADER.backingLength), MAX_NAME_BYTES);
    const name = JSON.stringify(readRange(container, backingOffset, length).toString());
    throw needsConverting(container, `holds only the changes to the backing file ${name}`, withQemu);
  }
  if (header.readUInt32BE(HEADER.encryption)) {
    throw refused(container, "is an encrypted qcow2. Decrypt it with qemu-img convert, and import the result.");
  }
  const features = version === 3 ? header.readBigUInt64BE(HEADER.incompatible) & ~DIRTY : 0n;
  if (features & CORRUPT)
    throw refused(container, "is marked as corrupt by QEMU. Repair it with: qemu-img check -r all");
  if (features) {
    const feature = FEATURES.get(features & -features) ?? "an unknown feature";
    throw needsConverting(container, `is a qcow2 with ${feature}`, withQemu);
  }
}

function compressedCluster(container: Container, entry: bigint, clusterBits: number): BlockPlace {
  const countBits = BigInt(clusterBits - 8);
  const offsetBits = COMPRESSED_BIT - countBits;
  const offset = Number(BigInt.asUintN(Number(offsetBits), entry));
  const moreSectors = Number(BigInt.asUintN(Number(countBits), entry >> offsetBits));
  const lastSector = (Math.floor(offset / SECTOR_BYTES) + moreSectors) * SECTOR_BYTES;
  // The file may end inside the last sector.
  checkRange(container, Math.max(offset, lastSector), 1);
  return () => {
    const packed = readRange(container, offset, Math.min(lastSector + SECTOR_BYTES, container.source.size) - offset);
    const cluster = attempt(() => inflateRawSync(packed, { maxOutputLength: 2 ** clusterBits }));
    if (cluster?.length === 2 ** clusterBits) return cluster;
    throw damaged(container, `its compressed cluster at byte ${offset} does not inflate`);
  };
}
