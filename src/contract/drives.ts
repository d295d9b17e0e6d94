import * as z from "zod";
import type { BootDisk } from "./block.js";
import { base64Schema, fileContentsSchema } from "./content.js";
import { checkLimit, refusal, tooLarge } from "./errors.js";

export type FloppyDriveType = "360K" | "720K" | "1.2M" | "1.44M" | "2.88M";

export const DRIVE_LIMITS = {
  /** This limits an image as given and as unpacked, the files of a new disk, and all the floppies of one request. */
  driveBytes: 128 * 1024 * 1024,
  hardDiskMegabytes: 2047,
  /** What a guest may write to D:, all of which is kept in memory. */
  writtenBytes: 256 * 1024 * 1024,
  insertedDisks: 100,
  badSectors: 10_000,
  patches: 100,
} as const;

export const FLOPPY_SIZES = ["160K", "180K", "320K", "360K", "720K", "1.2M", "1.44M", "2.88M"] as const;
const HARD_DISK_SIZE = /^([1-9]\d*)M$/;

export const floppyName = z.enum(["A", "B"]);

const layoutSchema = z.strictObject({
  clusterSectors: z.literal([1, 2, 4, 8, 16, 32, 64, 128]).optional(),
  clusters: z.int().min(1).max(65_524).optional(),
  rootEntries: z.int().min(16).max(4096).multipleOf(16).optional(),
  fats: z.literal([1, 2]).optional(),
  reservedSectors: z.int().min(1).max(255).optional(),
  freeClusters: z.int().min(0).optional(),
  logical: z.boolean().optional(),
});

const patchSchema = z.union([
  z.strictObject({
    in: z.enum(["disk", "boot", "fat", "root"]),
    at: z.int().min(0),
    hex: z.string().regex(/^([\da-f]{2}){1,512}$/i, "must be 1 to 512 bytes in hex"),
    times: z.int().min(1).max(65_536).optional(),
  }),
  z.strictObject({ cluster: z.int().min(0), next: z.int().min(0).max(0xffff) }),
]);

export const driveSchema = z.strictObject({
  base64: base64Schema.optional(),
  size: z.string().optional(),
  files: fileContentsSchema.optional(),
  layout: layoutSchema.optional(),
  patches: z.array(patchSchema).optional(),
  readOnly: z.boolean().optional(),
  badSectors: z.array(z.int().min(0)).optional(),
});

export const drivesSchema = z.record(z.string(), driveSchema.nullable().optional());

/** A disk: an image, or a size to be newly formatted. */
export type Drive = z.infer<typeof driveSchema>;
/** How a new disk differs from one that FORMAT makes. */
export type DiskLayout = z.infer<typeof layoutSchema>;
/** Bytes, or an entry of the FATs, to write over a new disk. */
export type DiskPatch = z.infer<typeof patchSchema>;
export type DriveOptions = z.infer<typeof drivesSchema>;

export type FloppyName = z.infer<typeof floppyName>;
/** Names a floppy: by the drive that it starts in, or by its place among those that `input` brings, counted from 1. */
export type FloppyLabel = FloppyName | number;
export type DiskLabel = FloppyLabel | "D";
export type DiskChange =
  { kind: "insert"; drive: FloppyName; disk: FloppyLabel; newDisk?: Drive } | { kind: "eject"; drive: FloppyName };

/** The disks that a request brings. */
export function disksOf(drives: DriveOptions = {}, changes: DiskChange[]): [DiskLabel, Drive][] {
  const disks: [DiskLabel, Drive][] = [];
  for (const name of ["A", "B", "D"] as const) if (drives[name]) disks.push([name, drives[name]]);
  for (const change of changes)
    if (change.kind === "insert" && change.newDisk) disks.push([change.disk, change.newDisk]);
  return disks;
}

/** The megabytes of a size such as `32M`. */
export function hardDiskMegabytes(size: string): number | undefined {
  const digits = HARD_DISK_SIZE.exec(size)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The size of the disk that a host's folder becomes, if none is given. */
export function folderDiskSize(drive: string): string {
  return drive === "D" ? "32M" : "1.44M";
}

export function isFloppySize(size: string): size is (typeof FLOPPY_SIZES)[number] {
  return (FLOPPY_SIZES as readonly string[]).includes(size);
}

export function checkDrives(drives: DriveOptions): void {
  for (const [name, drive] of Object.entries(drives)) {
    if (!["A", "B", "D"].includes(name)) {
      throw refusal(`"drives" has the key ${JSON.stringify(name.slice(0, 20))}. Use A, B or D; "files" go on C:.`);
    }
    if (drive) checkDrive(`"drives.${name}"`, name, drive);
    else if (drive === null && name !== "B") {
      const effect = name === "A" ? "an empty drive" : "a PC with one hard disk";
      throw refusal(`"drives.${name}" is null, but only B can be taken out. For ${effect}, leave ${name} out.`);
    }
  }
}

export function checkDiskChanges(changes: DiskChange[], drives: DriveOptions = {}): void {
  let inserted = 0;
  for (const change of changes) {
    const name = change.drive;
    if (drives[name] === null) {
      throw refusal(`"input" changes the disk in ${name}:, and this PC has only drive A. Use "A", also for DOS's B:.`);
    }
    if (change.kind === "eject") continue;
    const { disk, newDisk } = change;
    if (newDisk) checkDrive(`Disk ${++inserted} of "input"`, name, newDisk);
    if (typeof disk === "number" && disk > inserted) {
      throw refusal(`"input" puts disk ${disk} back, but has brought only ${inserted} by then. Insert it first.`);
    }
    if (inserted > DRIVE_LIMITS.insertedDisks) {
      const message = `"input" brings over ${DRIVE_LIMITS.insertedDisks} disks, the limit. To insert one again, give its number as "disk".`;
      throw tooLarge(message);
    }
  }
}

function checkDrive(where: string, name: string, drive: Drive): void {
  const { base64, size, files, layout, patches, badSectors = [] } = drive;
  if ((base64 === undefined) === (size === undefined)) {
    throw refusal(`${where} needs exactly one of "base64" (a disk image) and "size" (a newly formatted disk).`);
  }
  if (files && size === undefined) {
    throw refusal(`${where} has "files" and an image. Files go on a newly formatted disk: give "size" instead.`);
  }
  if ((layout ?? patches) && size === undefined) {
    throw refusal(`${where} has an image, and "layout" and "patches" are for a newly formatted disk. Give "size".`);
  }
  if (layout?.logical && name !== "D") throw refusal(`${where} is a floppy, which has no partitions. Drop "logical".`);
  checkLimit(where, patches?.length ?? 0, "patches", DRIVE_LIMITS.patches, "Give an image instead.");
  if (size !== undefined) checkSize(where, name, size);
  checkLimit(where, badSectors.length, "bad sectors", DRIVE_LIMITS.badSectors, "Give fewer.");
}

/** A floppy boots in A:, on a PC with no hard disk. */
export function checkDrivesBeside(disk: BootDisk, drives: { A?: unknown; D?: unknown }, advice: string): void {
  if (!disk.isFloppy || !(drives.A || drives.D)) return;
  const fault = drives.A ? "it is in drive A" : "that PC has no hard disk";
  throw refusal(`"${disk.name}" boots as a floppy, so ${fault}. ${advice}`);
}

function checkSize(where: string, name: string, size: string): void {
  const given = `${where} has the size ${JSON.stringify(size.slice(0, 20))}`;
  if (name !== "D") {
    if (!isFloppySize(size)) throw refusal(`${given}, which is no floppy's. Use 360K, 720K, 1.2M or 1.44M.`);
  } else if ((hardDiskMegabytes(size) ?? Infinity) > DRIVE_LIMITS.hardDiskMegabytes) {
    throw refusal(`${given}, and is a hard disk. Give whole megabytes from 1M to ${DRIVE_LIMITS.hardDiskMegabytes}M.`);
  }
}
