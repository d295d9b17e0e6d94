import { SECTOR_BYTES } from "../../contract/block.js";
import { HARD_DISK_MEDIA } from "../fat/format.js";
import { BPB } from "../fat/layout.js";
import { BOOT_SIGNATURE, SIGNATURE_OFFSET } from "../partitions.js";
import { FOREIGN_FORMATS, type ForeignFormat } from "./foreign.js";
import { isGzip } from "./gzip.js";
import { isTar } from "./tar.js";

export type ContainerFormat = "raw" | "gzip" | "tar" | "zip" | "vhd" | "vdi" | "qcow2" | "imd" | "pcjs";

/** How much of a file's start `identify` wants. */
export const HEAD_BYTES = 64 * 1024;

const FLOPPY_KIB = [160, 180, 320, 360, 720, 1200, 1440, 1680, 1720, 2880];
const MAX_FLOPPY_SECTORS = 5760;
/** Smaller files with a boot signature are boot sectors or boot loaders. */
const MIN_DISK_BYTES = 8 * 1024;

/** Detects a file's format from its first bytes and, where it is known, its size. A fixed VHD starts as `raw` does. */
export function identify(head: Buffer, size?: number): ContainerFormat | ForeignFormat | undefined {
  const text = head.toString("latin1");
  if (isGzip(head)) return "gzip";
  if (isTar(head)) return "tar";
  if (["PK\x03\x04", "PK\x05\x06", "PK00PK"].some((magic) => text.startsWith(magic))) return "zip";
  if (text.startsWith("conectix")) return "vhd";
  if (text.startsWith("QFI\xfb")) return "qcow2";
  if (text.startsWith("\x7f\x10\xda\xbe", 0x40)) return "vdi";
  if (text.startsWith("IMD ")) return "imd";
  if (isPcjs(text)) return "pcjs";
  const foreign = FOREIGN_FORMATS.find((format) => format.matches(text));
  return foreign ?? (isRaw(head) || FLOPPY_KIB.includes((size ?? 0) / 1024) ? "raw" : undefined);
}

/** The sectors that a floppy's boot sector says it has. */
export function floppySectors(boot: Buffer): number | undefined {
  if (!hasBpb(boot) || boot[BPB.media] === HARD_DISK_MEDIA) return undefined;
  const sectors = boot.readUInt16LE(BPB.shortSectors);
  return sectors > 0 && sectors <= MAX_FLOPPY_SECTORS ? sectors : undefined;
}

function isRaw(head: Buffer): boolean {
  if (head.length < MIN_DISK_BYTES || head.toString("latin1", 0, 2) === "MZ") return false;
  // DOS 1 wrote neither signature nor BPB, but the second sector starts its FAT.
  const startsFat = /^f[c-f]ffff$/.test(head.toString("hex", SECTOR_BYTES, SECTOR_BYTES + 3)) && head[0] === 0xeb;
  return head.readUInt16LE(SIGNATURE_OFFSET) === BOOT_SIGNATURE || hasBpb(head) || startsFat;
}

function hasBpb(boot: Buffer): boolean {
  return (
    boot.length >= SECTOR_BYTES &&
    boot.readUInt16LE(BPB.sectorBytes) === SECTOR_BYTES &&
    Number.isInteger(Math.log2(boot.readUInt8(BPB.clusterSectors))) &&
    [1, 2].includes(boot.readUInt8(BPB.fatCount)) &&
    boot.readUInt8(BPB.media) >= 0xf0
  );
}

function isPcjs(text: string): boolean {
  const start = text.replace(/\/\/.*|\s+/g, "").replace(/^\xef\xbb\xbf/, "");
  return start.startsWith("[[[{") || (start.startsWith("{") && /"(imageInfo|diskData)":/.test(start));
}
