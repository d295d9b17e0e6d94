import { statSync } from "node:fs";
import { SECTOR_BYTES, type BlockSource, type Geometry } from "../contract/block.js";
import { invalidImage } from "../contract/errors.js";
import { memoryDevice, placeSource, readCopy } from "../disk/block.js";
import type { OpenedDisk } from "../disk/containers/index.js";
import { checkVolume } from "../disk/fat/check.js";
import { Volume } from "../disk/fat/volume.js";
import { floppyGeometry, isHardDiskImage } from "../disk/floppy-geometry.js";
import { FLOPPY_FORMATS, MAX_FLOPPY_BYTES, floppyLayout } from "../disk/floppy.js";
import { diskBytes } from "../disk/geometry.js";
import { unlessDamaged } from "../disk/mount.js";
import { hasBootSignature } from "../disk/partitions.js";
import { readHostFile } from "../host/files.js";
import { sha256, sha256OfJson } from "../support/hash.js";
import type { BuiltImage } from "./build.js";
import { readFloppy } from "./floppies/floppy.js";
import { identifySystem, isDos1 } from "./floppies/system.js";

/** Which floppies boot in A: as they are: all, or those that hold no DOS that can be installed on a hard disk. */
export type FloppyBoot = "always" | "unless-dos";

type Disk = Pick<OpenedDisk, "label" | "source" | "geometry">;

/** The host file as a floppy to boot, or nothing if it is to become a hard disk. `found` are the disks in it. */
export function asBootFloppy(path: string, found: Disk[], when: FloppyBoot): BuiltImage | undefined {
  const disk = found.length === 0 ? bareBootSector(path) : found[0];
  if (!disk || found.length > 1 || isHardDiskImage(disk.source)) return undefined;
  // A floppy in an archive may be only the tools that come with a kernel and a shell beside it.
  if (when === "unless-dos" && (disk.label !== path || holdsInstallableDos(disk))) return undefined;
  const geometry = floppyGeometry(disk.source, disk.geometry) ?? geometryAround(disk.source);
  if (!geometry) return undefined;
  const size = diskBytes(geometry);
  const bytes = readCopy(placeSource(disk.source, size), 0, size);
  refuseLostFiles(disk, bytes);
  const imageSha256 = sha256OfJson({ floppy: sha256(bytes), geometry });
  return { device: memoryDevice(bytes), geometry, imageSha256, isFloppy: true };
}

/** What an assembler makes, perhaps with the next sectors after it: too short to be known for a disk. */
function bareBootSector(path: string): Disk | undefined {
  if (statSync(path).size > MAX_FLOPPY_BYTES) return undefined;
  const source = memoryDevice(readHostFile(path));
  if (hasBootSignature(source)) return { label: path, source };
  if (source.size === 0 || source.size > SECTOR_BYTES || !/\.(bin|img)$/i.test(path)) return undefined;
  const message = `"${path}" is no boot sector: it has ${source.size} bytes, and one has 512 that end in 55h AAh. End its source with: times 510-($-$$) db 0 / dw 0AA55h`;
  throw invalidImage(message);
}

function geometryAround({ size }: BlockSource): Geometry | undefined {
  return [FLOPPY_FORMATS["1.44M"].geometry, FLOPPY_FORMATS["2.88M"].geometry].find((each) => diskBytes(each) >= size);
}

function holdsInstallableDos({ source, label }: Disk): boolean {
  // A boot sector may describe a volume and have its own data where the FAT would be.
  const floppy = unlessDamaged(() => readFloppy(source, label));
  const system = floppy && identifySystem(floppy);
  return system?.shell !== undefined && system.kernelFiles.length > 0 && !isDos1(system);
}

/** A short image is filled up with zeros, as QEMU does. That must not pass for the bytes of a file. */
function refuseLostFiles({ source, label }: Disk, whole: Buffer): void {
  const layout = floppyLayout(source);
  if (!layout || source.size >= layout.bytes) return;
  const needed = unlessDamaged(() => checkVolume(new Volume(memoryDevice(whole), layout))) ?? 0;
  if (needed <= Math.max(source.size, layout.dataOffset)) return;
  const message = `"${label}" is cut short, and files are missing: it has ${source.size} of its ${layout.bytes} bytes. Give the whole image.`;
  throw invalidImage(message);
}
