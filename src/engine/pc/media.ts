import { LRUCache } from "lru-cache";
import { SECTOR_BYTES, type DosFile } from "../../contract/block.js";
import { DRIVE_LIMITS, type DiskLabel, type Drive } from "../../contract/drives.js";
import { checkLimit, refusal, tooLarge } from "../../contract/errors.js";
import type { DriveImage } from "../../disk/drive-image.js";
import { checkTree, dosEntry, dosPath } from "../../disk/names.js";
import { formatDisk } from "../../disk/new-disk.js";
import type { Medium } from "../../machine/description.js";
import { sha256OfJson } from "../../support/hash.js";
import { imageOf } from "../job/disk-image.js";
import { driveFileBytes, hashDrive } from "../job/request-hash-drive.js";

const MAX_KEPT_BYTES = 48 * 1024 * 1024;
/** Room for the FATs of a new disk. */
const NEW_DISK_BYTES = 256 * 1024;
/** The volume serial number of a new disk: 1992-000A in A:, 1992-1001 for the first of `input`. */
const SERIALS = { A: 0x1992000a, B: 0x1992000b, D: 0x1992000d, inserted: 0x19921000 };

/** Disks as they were unpacked or formatted, which can take many times as long as a call. No call writes to one. */
const images = new LRUCache<string, DriveImage>({ maxSize: MAX_KEPT_BYTES });

export interface NamedMedium extends Medium {
  /** Names its bytes. */
  contentKey: string;
}

/** Makes the disks of one request. `clock` is the time of the files on a new one. */
export async function loadMedia(
  drives: [DiskLabel, Drive][],
  clock: string,
  guard: () => void,
): Promise<Map<DiskLabel, NamedMedium>> {
  const media = new Map<DiskLabel, NamedMedium>();
  let total = 0;
  for (const [label, drive] of drives) {
    guard();
    const { content, readOnly, badSectors } = hashDrive(drive);
    const names = Object.keys(drive.files ?? {}).sort();
    const contentKey = sha256OfJson("image" in content ? [content, label === "D"] : [content, names, label, clock]);
    const image = images.get(contentKey) ?? (await makeImage(label, drive, clock));
    images.set(contentKey, image, { size: Math.max(1, image.heldBytes) });
    if (label !== "D") total += image.heldBytes;
    if (total > DRIVE_LIMITS.driveBytes) {
      const message = `The request's floppies have over ${DRIVE_LIMITS.driveBytes} bytes together, the limit. Bring fewer.`;
      throw tooLarge(message);
    }
    checkBadSectors(label, badSectors, image);
    media.set(label, { image: image.device, geometry: image.geometry, readOnly, badSectors, contentKey });
  }
  return media;
}

async function makeImage(label: DiskLabel, drive: Drive, modified: string): Promise<DriveImage> {
  const { size = "", files, layout, patches } = drive;
  const image = imageOf(drive);
  if (image) {
    const { openFloppyImage, openHardDiskImage } = await import("../../disk/drive-image.js");
    return (label === "D" ? openHardDiskImage : openFloppyImage)(Buffer.from(image.bytes), nameOf(label));
  }
  const list = filesOf(label, files);
  const fileBytes = list.reduce((sum, { bytes }) => sum + bytes.length, 0);
  checkLimit(`"${nameOf(label)}"`, fileBytes, "bytes of files", DRIVE_LIMITS.driveBytes, "Send less.");
  const serial = typeof label === "number" ? SERIALS.inserted + label : SERIALS[label];
  const disk = formatDisk(`"${nameOf(label)}"`, { size, files: list, modified, serial, layout, patches });
  return { ...disk, heldBytes: label === "D" ? fileBytes + NEW_DISK_BYTES : disk.device.size };
}

/** Sorted, so that the order of a request's keys does not show on the disk. A name may start with its own drive. */
function filesOf(label: DiskLabel, contents: Drive["files"] = {}): DosFile[] {
  const letter = typeof label === "number" ? "A" : label;
  const prefix = new RegExp(`^${typeof label === "number" ? "[AB]" : label}:`, "i");
  const files = Object.entries(contents).map(([name, content]) => {
    const path = name.replace(prefix, "");
    if (/^.:/.test(path)) {
      throw refusal(`"${name}" of "${nameOf(label)}" names another drive. Leave that out.`);
    }
    const bytes = driveFileBytes(name, content);
    return { path: (bytes.length === 0 ? dosEntry : dosPath)(path), bytes };
  });
  checkTree(
    files.map(({ path }) => path),
    Object.keys(contents),
    letter,
  );
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function checkBadSectors(label: DiskLabel, rising: number[], { device }: DriveImage): void {
  const [highest = 0, last] = [rising.at(-1), device.size / SECTOR_BYTES - 1];
  if (highest <= last) return;
  const message = `"${nameOf(label)}" has the bad sector ${highest}, but its disk ends with sector ${last}. Give numbers from 0 to that.`;
  throw refusal(message);
}

function nameOf(label: DiskLabel): string {
  return typeof label === "number" ? `input, disk ${label}` : `drives.${label}`;
}
