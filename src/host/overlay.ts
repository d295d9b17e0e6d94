import { statSync, type Stats } from "node:fs";
import { resolve, sep } from "node:path";
import { LRUCache } from "lru-cache";
import type { DosFile } from "../contract/block.js";
import { refusal } from "../contract/errors.js";
import { checkTree, dosEntry } from "../disk/names.js";
import { fileStamp, isSettled } from "../support/file-stamp.js";
import { sha256 } from "../support/hash.js";
import { exactContent } from "./content.js";
import { bytesForDos } from "./editor-text.js";
import { createTally, onHost, readHostFile } from "./files.js";
import { isLitter } from "./litter.js";
import { walk, type WalkOptions } from "./walk.js";

export type OverlayFile = DosFile & { sha256: string };

export interface Overlay {
  /** Sorted by path. Their bytes are views on one SharedArrayBuffer, so posting them to a worker copies nothing. */
  files: OverlayFile[];
}

export interface OverlayReader {
  /** Reads a folder, a tar or a disk image. It gives the very same object for as long as nothing in it changes. */
  read(path: string): Promise<Overlay>;
}

/** A host file as it was last read. */
interface Reading {
  stats: Stats;
  /** Whether it had last changed so long before the reading that any later change must alter its stats. */
  settled: boolean;
  files: OverlayFile[];
}

interface Known {
  /** By name in the folder. A tar or a disk image has one reading. */
  readings: Map<string, Reading>;
  overlay: Overlay;
}

const KEPT_OVERLAYS = 8;
const FAULTS = {
  loop: "is a link to a folder that holds it. Take it out of the overlay.",
  escape: "is a link that leads out of the overlay, which a server does not follow. Copy the file into the overlay.",
  other: "is not a plain file, nor a link to one. Take it out of the overlay.",
};

/** A reader that is `confined` refuses a link that leads out of the folder. */
export function createOverlayReader(confined: boolean = false): OverlayReader {
  const kept = new LRUCache<string, Known>({ max: KEPT_OVERLAYS });
  return {
    async read(path) {
      const key = resolve(path);
      const known = await refresh(path, confined ? "inside" : "all", kept.get(key));
      kept.set(key, known);
      return known.overlay;
    },
  };
}

/** A folder, tar or disk image as a request's `files`. */
export async function filesOfOverlay(path: string): Promise<Record<string, { base64: string }>> {
  const { files } = await createOverlayReader().read(path);
  return Object.fromEntries(files.map((file) => [file.path, exactContent(file.bytes)]));
}

async function refresh(root: string, links: WalkOptions["links"], known: Known | undefined): Promise<Known> {
  const now = Date.now();
  const rootStats = onHost("read", root, () => statSync(root));
  const isFolder = rootStats.isDirectory();
  const readings = new Map<string, Reading>();
  let changed = false;
  for (const [name, stats] of isFolder ? listFolder(root, links) : [["", rootStats] as const]) {
    const earlier = known?.readings.get(name);
    if (earlier?.settled && fileStamp(earlier.stats) === fileStamp(stats)) {
      readings.set(name, earlier);
      continue;
    }
    const fresh = isFolder ? [readMember(root, name)] : await readArchive(root, stats);
    const files = earlier && isSameContent(earlier.files, fresh) ? earlier.files : fresh.map(withHash);
    changed ||= files !== earlier?.files;
    readings.set(name, { stats, settled: isSettled(stats, now), files });
  }
  if (known && !changed && readings.size === known.readings.size) return { readings, overlay: known.overlay };
  return share(readings);
}

/** The files, and with a final slash the folders that hold nothing. */
function listFolder(root: string, links: WalkOptions["links"]): [name: string, stats: Stats][] {
  const listed: [string, Stats][] = [];
  const count = createTally(`The overlay "${root}"`);
  for (const { name, path, kind } of walk(root, { links, skip: isLitter })) {
    if (kind !== "file" && kind !== "folder") throw refusal(`"${path}" ${FAULTS[kind]}`);
    const stats = onHost("read", path, () => statSync(path));
    const [last = ""] = listed.at(-1) ?? [];
    // The first entry of a folder takes the folder's place in the list.
    const replacesFolder = last.endsWith("/") && name.startsWith(last);
    if (replacesFolder) listed.pop();
    count(kind === "file" ? stats.size : 0, replacesFolder ? 0 : 1);
    listed.push([kind === "file" ? name : `${name}/`, stats]);
  }
  return listed;
}

function readMember(root: string, name: string): DosFile {
  const path = dosEntry(name, (suggestion) => `Rename it in the overlay "${root}", to ${suggestion} for example.`);
  if (name.endsWith("/")) return { path, bytes: new Uint8Array() };
  return { path, bytes: bytesForDos(path, readHostFile(`${root}${sep}${name}`)) };
}

async function readArchive(path: string, stats: Stats): Promise<DosFile[]> {
  if (stats.isFile()) return (await import("./disk-overlay.js")).readOverlayFile(path);
  // A pipe can be read only once.
  const [{ readOverlayBytes }, { TAR_BYTES }] = await Promise.all([import("./disk-overlay.js"), import("./tar.js")]);
  return readOverlayBytes(readHostFile(path, TAR_BYTES), `The overlay "${path}"`);
}

function isSameContent(a: DosFile[], b: DosFile[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ path, bytes }, index) => path === b[index]?.path && Buffer.compare(bytes, b[index].bytes) === 0)
  );
}

function withHash(file: DosFile): OverlayFile {
  return { ...file, sha256: sha256(file.bytes) };
}

/** Moves the bytes into new shared memory: calls in flight still hold the old. */
function share(readings: Map<string, Reading>): Known {
  const all = [...readings].flatMap(([name, { files }]) => files.map((file) => ({ ...file, name: name || file.path })));
  checkTree(
    all.map(({ path }) => path),
    all.map(({ name }) => name),
  );
  const memory = new Uint8Array(new SharedArrayBuffer(all.reduce((total, { bytes }) => total + bytes.length, 0)));
  let end = 0;
  const move = (file: OverlayFile): OverlayFile => {
    memory.set(file.bytes, end);
    end += file.bytes.length;
    return { ...file, bytes: memory.subarray(end - file.bytes.length, end) };
  };
  for (const [name, reading] of readings) readings.set(name, { ...reading, files: reading.files.map(move) });
  const files = [...readings.values()].flatMap((reading) => reading.files);
  return { readings, overlay: { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) } };
}
