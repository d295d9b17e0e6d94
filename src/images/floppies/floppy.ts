import { SECTOR_BYTES, type BlockSource } from "../../contract/block.js";
import { invalidImage } from "../../contract/errors.js";
import { memoryDevice, placeSource, readCopy } from "../../disk/block.js";
import { checkVolume } from "../../disk/fat/check.js";
import { Volume, type Entry } from "../../disk/fat/volume.js";
import { floppyLayout } from "../../disk/floppy.js";
import { sha256 } from "../../support/hash.js";

export interface FloppyFile extends Pick<Entry, "path" | "attributes" | "modified"> {
  bytes: Buffer;
}

export interface Floppy {
  label: string;
  /** The host file that it came in. */
  origin: string;
  size: number;
  /** The disk is hashed at its proper size, so that trailing bytes do not count. */
  sha256: string;
  bootSector: Buffer;
  /** In the order of the disk. */
  files: FloppyFile[];
  folders: Entry[];
}

/** Reads a FAT floppy whole, or gives nothing for any other disk. It may be cut short, as long as no file is. */
export function readFloppy(source: BlockSource, label: string, origin = label): Floppy | undefined {
  const layout = floppyLayout(source);
  if (!layout) return undefined;

  const bytes = readCopy(placeSource(source, layout.bytes), 0, layout.bytes);
  const volume = new Volume(memoryDevice(bytes), layout);
  const cutShort = invalidImage(
    `It is cut short, and files are missing: it has ${source.size} of its ${layout.bytes} bytes.`,
  );
  try {
    if (checkVolume(volume) > source.size) throw cutShort;
  } catch (error) {
    throw layout.dataOffset > source.size ? cutShort : error;
  }
  const entries = volume.walk();
  return {
    label,
    origin,
    size: layout.bytes,
    sha256: sha256(bytes),
    bootSector: Buffer.from(bytes.subarray(0, SECTOR_BYTES)),
    files: entries
      .filter(({ isDirectory }) => !isDirectory)
      .map(({ path, attributes, modified }) => ({ path, attributes, modified, bytes: volume.readFile(path) })),
    folders: entries.filter(({ isDirectory }) => isDirectory),
  };
}

export function findFile({ files }: Pick<Floppy, "files">, path: string): FloppyFile | undefined {
  return files.find((file) => file.path === path);
}

export function isInRoot({ path }: { path: string }): boolean {
  return !path.includes("\\");
}
