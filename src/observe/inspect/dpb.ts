import type { Table, TableEntry } from "../../contract/inspection.js";
import { readDeviceChain } from "./devices.js";
import type { ListOfLists } from "./list-of-lists.js";
import * as image from "./memory-image.js";

const { addressOf, driveName, farAt, followChain, isWild, rawOf, showFar, tableOf } = image;

interface DpbLayout {
  name: string;
  /** DOS 4 widened the count of sectors in a FAT, which moved all that follows. */
  fatSectorBytes: 1 | 2;
  bytes: number;
}

const DOS_2: DpbLayout = { name: "DOS 2", fatSectorBytes: 1, bytes: 0x1c };
const DOS_3: DpbLayout = { name: "DOS 3", fatSectorBytes: 1, bytes: 0x20 };
const DOS_4: DpbLayout = { name: "DOS 4", fatSectorBytes: 2, bytes: 0x21 };
/** From the end of the count of sectors in a FAT. */
const AFTER_FAT = { rootSector: 0, driver: 2, media: 6, accessed: 7, next: 8 };
const FAT_SECTORS = 0x0f;
const MAX_DRIVES = 32;
const UNKNOWN_BYTES = 0x40;

export function inspectDriveParameters(memory: image.Readable, lists: ListOfLists): Table {
  const { layout, nodes, problems } = readDpbChain(memory, lists);
  return tableOf(layout ? nodes.map(({ at, bytes }) => describe(at, bytes, layout)) : [], problems, layout?.name);
}

export function readDpbChain(memory: image.Readable, lists: ListOfLists): image.Chain & { layout?: DpbLayout } {
  const drivers = lists.nul ? readDeviceChain(memory, lists.nul).nodes.map(({ at }) => addressOf(at)) : [];
  const first = memory.read(addressOf(lists.firstDpb), UNKNOWN_BYTES);
  // The layout is the one in which the block names a driver of the device chain, or failing that leads on to B:.
  const candidates = lists.version === "2" ? [DOS_2] : [DOS_4, DOS_3];
  const pointer = (layout: DpbLayout, field: number): number => addressOf(farAt(first, after(layout) + field));
  const layout =
    candidates.find((each) => drivers.includes(pointer(each, AFTER_FAT.driver))) ??
    candidates.find((each) => memory.read(pointer(each, AFTER_FAT.next), 2).readUInt16LE() === 0x0101);
  if (!layout && !isWild(lists.firstDpb)) {
    const message = `The drive parameter block at ${showFar(lists.firstDpb)} is laid out as in no DOS from 2 to 6.`;
    return { nodes: [], problems: [{ kind: "unknown-layout", message, raw: rawOf(first) }] };
  }
  const shape = layout ?? DOS_4;
  const chain = followChain(memory, lists.firstDpb, {
    what: "drive parameter block",
    bytes: shape.bytes,
    link: after(shape) + AFTER_FAT.next,
    isPlausible: (bytes) => bytes.readUInt8(0) < MAX_DRIVES && !isWild(farAt(bytes, after(shape) + AFTER_FAT.driver)),
  });
  return { ...chain, layout };
}

function after({ fatSectorBytes }: DpbLayout): number {
  return FAT_SECTORS + fatSectorBytes;
}

function describe(at: image.Far, bytes: Buffer, layout: DpbLayout): TableEntry {
  const rest = bytes.subarray(after(layout));
  return {
    address: showFar(at),
    drive: driveName(bytes.readUInt8(0x00)),
    unit: bytes.readUInt8(0x01),
    sectorBytes: bytes.readUInt16LE(0x02),
    clusterSectors: bytes.readUInt8(0x04) + 1,
    reservedSectors: bytes.readUInt16LE(0x06),
    fats: bytes.readUInt8(0x08),
    rootEntries: bytes.readUInt16LE(0x09),
    dataSector: bytes.readUInt16LE(0x0b),
    highestCluster: bytes.readUInt16LE(0x0d),
    fatSectors: bytes.readUIntLE(FAT_SECTORS, layout.fatSectorBytes),
    rootSector: rest.readUInt16LE(AFTER_FAT.rootSector),
    driver: showFar(farAt(rest, AFTER_FAT.driver)),
    media: rest.readUInt8(AFTER_FAT.media),
    accessed: rest.readUInt8(AFTER_FAT.accessed) === 0,
    raw: rawOf(bytes),
  };
}
