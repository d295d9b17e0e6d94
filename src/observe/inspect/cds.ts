import type { Table, TableEntry } from "../../contract/inspection.js";
import { readDpbChain } from "./dpb.js";
import type { ListOfLists } from "./list-of-lists.js";
import * as image from "./memory-image.js";

const { addressOf, advance, driveName, farAt, isWild, rawOf, showFar, tableOf, textOf } = image;

/** Gives the path of the directory that starts at a cluster, if the disk has one. */
export type DirectoryFinder = (drive: number, cluster: number) => string | undefined;

const LAYOUTS = {
  dos3: { name: "DOS 3", bytes: 0x51 },
  dos4: { name: "DOS 4", bytes: 0x58 },
  drDos: { name: "DR DOS 5 and 6", bytes: 0x51 },
} as const;
const CDS = { pathBytes: 0x43, flags: 0x43, dpb: 0x45, cluster: 0x49, rootLength: 0x4f };
const DR_CDS = { drive: 0x45, cluster: 0x4b };
const FLAGS = { network: 0x8000, physical: 0x4000, join: 0x2000, subst: 0x1000 };
const NEVER_READ = 0xffff;

export function inspectDirectories(memory: image.Readable, lists: ListOfLists, find: DirectoryFinder): Table {
  if (!lists.cds) {
    const message = "The list of lists has no current directories where DOS 3 and later keep them.";
    return tableOf([], [{ kind: "unknown-layout", message, raw: rawOf(lists.bytes) }]);
  }
  const { at, count } = lists.cds;
  const layout = cdsLayout(memory, lists);
  if (!layout) {
    const raw = rawOf(memory.read(addressOf(at), 2 * LAYOUTS.dos4.bytes));
    const message = `The list of lists points to ${showFar(at)}, where there are no current directories of a known layout.`;
    return tableOf([], [{ kind: isWild(at) ? "wild-pointer" : "unknown-layout", message, raw }]);
  }
  const { name, bytes: size } = LAYOUTS[layout];
  const entries = Array.from({ length: count }, (_, drive) => {
    const address = advance(at, drive * size);
    const bytes = memory.read(addressOf(address), size);
    const flags = bytes.readUInt16LE(CDS.flags);
    const fields = layout === "drDos" ? describeDr(bytes, find) : describe(bytes);
    const head = { address: showFar(address), drive: driveName(drive), type: typeOf(flags), flags };
    return { ...head, ...(head.type !== "invalid" && fields), raw: rawOf(bytes) };
  });
  return tableOf(entries, [], name);
}

/** Told by the distance between two paths, and by whether the entries point to drive parameter blocks. */
export function cdsLayout(memory: image.Readable, lists: ListOfLists): keyof typeof LAYOUTS | undefined {
  if (!lists.cds || isWild(lists.cds.at)) return undefined;
  const { at, count } = lists.cds;
  const entries = (size: number): Buffer[] =>
    Array.from({ length: count }, (_, drive) => memory.read(addressOf(at) + drive * size, size));
  const paths = (size: number): number =>
    entries(size).filter((bytes) => /^([A-Z]:\\|\\\\)/.test(bytes.toString("latin1"))).length;
  const [short, long] = [paths(LAYOUTS.dos3.bytes), paths(LAYOUTS.dos4.bytes)];
  if (short === long) return undefined;
  if (long > short) return "dos4";
  const blocks = readDpbChain(memory, lists).nodes.map((node) => addressOf(node.at));
  const physical = entries(LAYOUTS.dos3.bytes).filter((bytes) => bytes.readUInt16LE(CDS.flags) === FLAGS.physical);
  if (physical.some((bytes) => blocks.includes(addressOf(farAt(bytes, CDS.dpb))))) return "dos3";
  const namesItsDrive = (bytes: Buffer): boolean => textOf(bytes) === `${driveName(bytes.readUInt8(DR_CDS.drive))}\\`;
  return physical.length > 0 && physical.every(namesItsDrive) ? "drDos" : "dos3";
}

function describe(bytes: Buffer): TableEntry {
  const cluster = bytes.readUInt16LE(CDS.cluster);
  const isLocal = !(bytes.readUInt16LE(CDS.flags) & FLAGS.network);
  return {
    path: textOf(bytes.subarray(0, CDS.pathBytes)),
    rootLength: bytes.readUInt16LE(CDS.rootLength),
    ...(isLocal && { dpb: showFar(farAt(bytes, CDS.dpb)), cluster: cluster === NEVER_READ ? null : cluster }),
  };
}

/** DR DOS keeps only the root as text, and finds the current directory by its cluster. */
function describeDr(bytes: Buffer, find: DirectoryFinder): TableEntry {
  const [drive, cluster] = [bytes.readUInt8(DR_CDS.drive), bytes.readUInt16LE(DR_CDS.cluster)];
  const root = textOf(bytes.subarray(0, CDS.pathBytes));
  const folder = cluster === 0 ? "" : find(drive, cluster);
  return { path: folder === undefined ? null : `${driveName(drive)}\\${folder}`, root, cluster };
}

function typeOf(flags: number): string {
  const type = (["network", "join", "subst", "physical"] as const).find((name) => flags & FLAGS[name]);
  return type ?? "invalid";
}
