import type { Table, TableEntry, TableProblem } from "../../contract/inspection.js";
import { cdsLayout } from "./cds.js";
import { readDpbChain } from "./dpb.js";
import { findDrFiles, type OpenFile } from "./dr-files.js";
import type { ListOfLists } from "./list-of-lists.js";
import * as image from "./memory-image.js";

const { addressOf, advance, driveName, farAt, followChain, paddedName, rawOf, showFar, tableOf } = image;

const LAYOUTS = [
  { name: "DOS 4", bytes: 0x3b, fileName: 0x20, owner: 0x31 },
  { name: "DOS 3.1", bytes: 0x35, fileName: 0x20, owner: 0x31 },
  { name: "DOS 3.0", bytes: 0x38, fileName: 0x21, owner: 0x32 },
] as const;
const BLOCK = { next: 0, count: 4, bytes: 6 };
const SFT = { references: 0, mode: 2, attributes: 4, deviceInfo: 5, device: 7, cluster: 0x0b, time: 0x0d, date: 0x0f };
const SIZE = 0x11;
const POSITION = 0x15;
/** A FreeDOS that is built for FAT32 has the first cluster here, and 0 in the usual place. */
const FAT32_CLUSTER = 0x2b;
const INFO = { device: 0x80, drive: 0x3f };
/** A handle is one byte, and FFh means closed. */
const MAX_FILES = 255;
const UNKNOWN_BYTES = 0x100;

type Layout = (typeof LAYOUTS)[number];

/** The entries of the system file table that are in use. */
export function inspectOpenFiles(memory: image.Readable, lists: ListOfLists): Table {
  const { nodes, problems } = followChain(memory, lists.firstSft, {
    what: "block of the system file table",
    bytes: BLOCK.bytes,
    link: BLOCK.next,
    isPlausible: (bytes) => bytes.readUInt16LE(BLOCK.count) > 0 && bytes.readUInt16LE(BLOCK.count) <= MAX_FILES,
  });
  if (nodes.length === 0) return tableOf([], problems);
  const layout = layoutOf(memory, lists);
  if (!layout) {
    const message = `The system file table at ${showFar(lists.firstSft)} is laid out as in no DOS from 3 to 6.`;
    const raw = rawOf(memory.read(addressOf(lists.firstSft), UNKNOWN_BYTES));
    return tableOf([], [...problems, { kind: "unknown-layout", message, raw }]);
  }
  const files = nodes
    .flatMap(({ at, bytes }) =>
      Array.from({ length: bytes.readUInt16LE(BLOCK.count) }, (_, n) => advance(at, BLOCK.bytes + n * layout.bytes)),
    )
    .slice(0, MAX_FILES)
    .map((at, index): OpenFile => {
      const bytes = memory.read(addressOf(at), layout.bytes);
      const [references, owner] = [bytes.readUInt16LE(SFT.references), bytes.readUInt16LE(layout.owner)];
      return { index, references, owner, at, bytes };
    })
    .filter(({ references }) => references > 0);
  if (cdsLayout(memory, lists) === "drDos") return inspectDr(memory, files, layout, problems);
  const entries = files.map((file) => describe(file, layout, { state: stateOf(file.bytes) }));
  return tableOf(entries, problems, layout.name);
}

/** DR DOS 5 and 6 fill an entry in when the file is opened, for show, and keep its state elsewhere. */
function inspectDr(memory: image.Readable, files: OpenFile[], layout: Layout, problems: TableProblem[]): Table {
  const states = findDrFiles(memory, files);
  const message =
    "DR DOS keeps no file's size, position or time up to date in this table, and its own records were not found.";
  const entries = files.map((file) => describe(file, layout, states?.get(file.index) ?? {}));
  return tableOf(entries, states ? problems : [...problems, { kind: "unknown-layout", message }], "DR DOS 5 and 6");
}

/** Told by where the names of the first entries are. A table with one entry in use goes by the drive parameters. */
function layoutOf(memory: image.Readable, lists: ListOfLists): Layout | undefined {
  const start = addressOf(lists.firstSft) + BLOCK.bytes;
  const hasName = ({ bytes, fileName }: Layout, index: number): boolean =>
    /^[!-\xff][ -\xff]{10}$/.test(memory.read(start + index * bytes + fileName, 11).toString("latin1"));
  const candidates = LAYOUTS.filter((layout) => hasName(layout, 0));
  const byNames = candidates.find((layout) => hasName(layout, 1) && hasName(layout, 2));
  if (byNames) return byNames;
  const family = readDpbChain(memory, lists).layout?.name;
  const byFamily = candidates.find(({ name }) => family && name.startsWith(family));
  const isAlone = byFamily && memory.read(start + byFamily.bytes, 2).readUInt16LE() === 0;
  return candidates.find((layout) => hasName(layout, 1)) ?? (isAlone ? byFamily : undefined);
}

function stateOf(bytes: Buffer): TableEntry {
  const [usual, size] = [bytes.readUInt16LE(SFT.cluster), bytes.readUInt32LE(SIZE)];
  return {
    cluster: usual === 0 && size > 0 ? bytes.readUInt32LE(FAT32_CLUSTER) : usual,
    time: bytes.readUInt16LE(SFT.time),
    date: bytes.readUInt16LE(SFT.date),
    size,
    position: bytes.readUInt32LE(POSITION),
  };
}

function describe(
  { index, references, owner, at, bytes }: OpenFile,
  layout: Layout,
  { state, more }: { state?: TableEntry; more?: TableEntry },
): TableEntry {
  const deviceInfo = bytes.readUInt16LE(SFT.deviceInfo);
  const pointer = showFar(farAt(bytes, SFT.device));
  const drive = driveName(deviceInfo & INFO.drive);
  const file = { type: "file", drive, attributes: bytes.readUInt8(SFT.attributes), ...state };
  return {
    index,
    address: showFar(at),
    name: paddedName(bytes.subarray(layout.fileName)),
    references,
    owner,
    mode: bytes.readUInt16LE(SFT.mode),
    deviceInfo,
    ...(deviceInfo & INFO.device ? { type: "device", driver: pointer } : file),
    raw: rawOf(bytes),
    ...more,
  };
}
