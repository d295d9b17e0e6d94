import { SECTOR_BYTES, type BlockSource, type Geometry } from "../contract/block.js";
import type { DiskChange, FloppyDriveType, FloppyLabel, FloppyName } from "../contract/drives.js";
import { sha256 } from "../support/hash.js";

/** For each type of drive: its number in the CMOS and in INT 13h AH=08h, and the densities that it can format. */
export const DRIVE_TYPES: Record<FloppyDriveType, { code: number; formats: FloppyDriveType[] }> = {
  "360K": { code: 1, formats: ["360K"] },
  "1.2M": { code: 2, formats: ["1.2M", "360K"] },
  "720K": { code: 3, formats: ["720K"] },
  "1.44M": { code: 4, formats: ["1.44M", "720K"] },
  "2.88M": { code: 5, formats: ["2.88M", "1.44M", "720K"] },
};

export type { DiskChange, FloppyLabel, FloppyName };
export type HardDiskName = "C" | "D";
export type DriveName = FloppyName | HardDiskName;

/** A disk. Its image is never written: the machine keeps the guest's writes above it. */
export interface Medium {
  image: BlockSource;
  geometry: Geometry;
  readOnly?: boolean;
  /** Counted from 0 at the start of the image. */
  badSectors?: readonly number[];
}

export interface HardDiskDescription {
  name: HardDiskName;
  medium: Medium;
}

export interface FloppyDriveDescription {
  name: FloppyName;
  type: FloppyDriveType;
  /** DOS keeps more code in memory for a drive that has one, so it moves every load address. */
  hasChangeLine: boolean;
  /** The disk that is in the drive at first. */
  medium?: Medium;
}

export type DriveDescription = FloppyDriveDescription | HardDiskDescription;

/** What a PC is built from. */
export interface MachineDescription {
  drives: DriveDescription[];
  bootDrive: "A" | "C";
  /** Floppies that can be inserted while it runs. */
  spareDisks?: Medium[];
}

/** The floppy drives of a request that asks for none. */
const STANDARD_FLOPPY_DRIVES: FloppyDriveDescription[] = [
  { name: "A", type: "1.44M", hasChangeLine: false },
  { name: "B", type: "1.44M", hasChangeLine: false },
];

/** The PC of a request that asks for no drives: two empty floppy drives, and a hard disk that boots. */
export function standardPc(image: BlockSource, geometry: Geometry): MachineDescription {
  return { drives: [...STANDARD_FLOPPY_DRIVES, { name: "C", medium: { image, geometry } }], bootDrive: "C" };
}

export function isHardDisk(drive: DriveDescription): drive is HardDiskDescription {
  return drive.name === "C" || drive.name === "D";
}

export function isFloppyDrive(drive: DriveDescription): drive is FloppyDriveDescription {
  return !isHardDisk(drive);
}

/** Names all that the BIOS sees of a machine before it starts the boot sector. */
export function powerOnKey({ drives, bootDrive }: MachineDescription): string {
  const hardware = drives.map((drive) =>
    isHardDisk(drive)
      ? [drive.name, drive.medium.geometry, drive.medium.image.size]
      : [drive.name, drive.type, drive.hasChangeLine],
  );
  const boot = drives.find(({ name }) => name === bootDrive)?.medium;
  return JSON.stringify([hardware, bootDrive, boot && sha256(boot.image.read(0, SECTOR_BYTES))]);
}
