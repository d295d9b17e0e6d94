import type { BlockSource, Geometry } from "../../contract/block.js";
import type { OracleError } from "../../contract/errors.js";
import { readRange, refused, type Container } from "./container.js";
import { needsConverting, withSevenZip } from "./foreign.js";
import { Unpacker, type Disk } from "./unpacker.js";
import { memoryWorkspace, openWorkspace, type Workspace } from "./workspace.js";

export interface OpenedDisk {
  /** The host file's path, followed for a disk in an archive by its name there. */
  label: string;
  /** The raw disk. Reading can throw `invalid-image`: compressed clusters are inflated only then. */
  source: BlockSource;
  /** From formats that store tracks. */
  geometry?: Geometry;
  close(): void;
}

export interface OpenOptions {
  onProgress?: (message: string) => void;
}

export interface FoundDisks {
  /** The caller closes each. */
  disks: OpenedDisk[];
  /** For each file in a format that is recognised but not read, how to convert it. */
  unread: OracleError[];
  /** If there is no disk: what to tell a user who gave the file as one. */
  refusal?: OracleError;
}

/** The raw disks in a host file, whatever contains them. */
export async function findDisks(path: string, options: OpenOptions = {}): Promise<FoundDisks> {
  return disksIn(openWorkspace(path), path, options);
}

/**
 * The same for a file in memory, of which at most `maxBytes` are unpacked there. A qcow2, VDI or VHD is decoded only as
 * it is read, so its disk may be larger.
 */
export function findDiskBytes(bytes: Uint8Array, label: string, maxBytes: number): Promise<FoundDisks> {
  return disksIn(memoryWorkspace(bytes, label, maxBytes), label, {});
}

async function disksIn(workspace: Workspace, label: string, { onProgress }: OpenOptions): Promise<FoundDisks> {
  const open = new Set<Disk>();
  try {
    const container = { label, name: label, depth: 0, source: workspace.source };
    const unpacker = new Unpacker(workspace, onProgress);
    const found = await unpacker.open(container);
    const { unread } = unpacker;
    if (found.length === 0) return { disks: [], unread, refusal: unread[0] ?? noDisk(container) };
    // Collections often hold a disk in several formats, or sources beside it.
    for (const { message } of unread) onProgress?.(`Passed over: ${message}`);
    const disks = found.map((disk) => {
      open.add(disk);
      return { ...disk, close: () => void (open.delete(disk) && open.size === 0 && workspace.close()) };
    });
    return { disks, unread };
  } finally {
    if (open.size === 0) workspace.close();
  }
}

function noDisk(container: Container): OracleError {
  const { size } = container.source;
  if (size > 2 && readRange(container, 0, 2).toString("latin1") === "MZ") {
    return needsConverting(container, "is a program, perhaps a self-extracting archive", withSevenZip);
  }
  const fault = size === 0 ? "is empty" : "is not a disk image, and holds none";
  return refused(container, `${fault}. Give a raw, VHD, VDI, qcow2, ImageDisk or PCjs image, or a zip or tar of them.`);
}
