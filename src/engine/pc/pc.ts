import { createHash } from "node:crypto";
import type { Geometry } from "../../contract/block.js";
import { checkDrivesBeside, disksOf, type DiskLabel, type FloppyDriveType } from "../../contract/drives.js";
import { refusal } from "../../contract/errors.js";
import { isDiskChange } from "../../contract/input.js";
import {
  isHardDisk,
  standardPc,
  type DriveDescription,
  type MachineDescription,
  type Medium,
} from "../../machine/description.js";
import type { MachineSnapshot, SnapshotStore } from "../../machine/snapshot.js";
import type { CheckedDisk } from "./boot-disks.js";
import type { Job } from "../job/job.js";
import type { NamedMedium } from "./media.js";

/** From the least dense. A drive is of the first type that takes every disk that goes into it. */
const DRIVE_TYPES: [FloppyDriveType, (disk: Geometry) => boolean][] = [
  ["360K", ({ cylinders, sectors }) => cylinders <= 42 && sectors <= 10],
  ["720K", ({ sectors }) => sectors <= 10],
  ["1.2M", ({ sectors }) => sectors <= 15],
  ["1.44M", ({ sectors }) => sectors <= 21],
  ["2.88M", () => true],
];

interface Kept {
  machine: MachineSnapshot;
  /** Names what the guest had used of the request's disks by then. */
  disksUsed?: string;
}

/**
 * The PC of one call. A snapshot serves every PC of the same hardware whose disks agree in what the guest has used so
 * far. A boot seldom looks at a floppy, and reads only a few sectors of D:, so a new disk seldom costs a boot.
 */
export class Pc {
  readonly description: MachineDescription;
  readonly bootDisk: CheckedDisk;
  /** Names all but the contents of the disks. */
  readonly hardwareKey: string;
  readonly #media: ReadonlyMap<DiskLabel, NamedMedium>;

  constructor(description: MachineDescription, bootDisk: CheckedDisk, media: ReadonlyMap<DiskLabel, NamedMedium>) {
    this.description = description;
    this.bootDisk = bootDisk;
    this.#media = media;
    const hardware = description.drives.map((drive) => {
      if (!isHardDisk(drive)) return [drive.name, drive.type, drive.hasChangeLine];
      const { geometry, image, readOnly, badSectors } = drive.medium;
      return [drive.name, geometry, image.size, readOnly, badSectors];
    });
    this.hardwareKey = JSON.stringify([description.bootDrive, hardware]);
  }

  /** Names all of one of the request's disks. */
  diskKey(label: DiskLabel): unknown {
    const medium = this.#media.get(label);
    return medium && [medium.contentKey, medium.readOnly, medium.badSectors];
  }

  /** The snapshot under `key` that fits these disks. */
  find<Snapshot extends Kept>(store: SnapshotStore<Snapshot>, key: string): Snapshot | undefined {
    const first = store.get(key);
    if (!first) return undefined;
    const used = this.#used(first.machine);
    if (first.disksUsed === used) return first;
    const other = store.get(`${key} ${used}`);
    return other && other.disksUsed === this.#used(other.machine) ? other : undefined;
  }

  /** Keeps a snapshot that was made with these disks. */
  keep<Snapshot extends Kept>(store: SnapshotStore<Snapshot>, key: string, made: Snapshot): Snapshot {
    const snapshot = { ...made, disksUsed: this.#used(made.machine) };
    const first = store.get(key);
    store.add(first ? `${key} ${this.#used(first.machine)}` : key, snapshot);
    return snapshot;
  }

  #used({ drives }: MachineSnapshot): string {
    const { floppies, readsOfD, D: changesOfD } = drives;
    if (!floppies.isUsed && readsOfD.size === 0 && changesOfD.size === 0) return "";
    const hash = createHash("sha256");
    for (const [label, { contentKey, readOnly, badSectors, image }] of this.#media) {
      const isWhole = label === "D" ? changesOfD.size > 0 : floppies.isUsed;
      if (isWhole) hash.update(JSON.stringify([label, contentKey, readOnly, badSectors]));
      else if (label === "D") {
        for (const [offset, length] of readsOfD) {
          if (offset < image.size) hash.update(image.read(offset, Math.min(length, image.size - offset)));
        }
      }
    }
    return hash.digest("hex");
  }
}

export async function buildPc({ disk, request, clock }: Job, image: CheckedDisk, guard: () => void): Promise<Pc> {
  const { drives = {} } = request;
  const changes = request.input.filter(isDiskChange);
  if (!disk.isFloppy && changes.length === 0 && Object.values(drives).every((drive) => drive === undefined)) {
    return new Pc(standardPc(image, disk.geometry), image, new Map());
  }
  checkDrivesBeside(disk, drives, "Give the other disk as drive B.");
  const { loadMedia } = await import("./media.js");
  const media = await loadMedia(disksOf(drives, changes), clock, guard);

  const boot = { image, geometry: disk.geometry };
  const mediumOf = (label: DiskLabel): Medium | undefined => (disk.isFloppy && label === "A" ? boot : media.get(label));
  for (const change of changes) {
    if (change.kind === "eject" || mediumOf(change.disk)) continue;
    const message = `"input" inserts the disk that ${change.disk}: starts with, but that drive has none. Give one in "drives".`;
    throw refusal(message);
  }
  const list: DriveDescription[] = (drives.B === null ? (["A"] as const) : (["A", "B"] as const)).map((name) => {
    const inserted = changes.flatMap((change) =>
      change.kind === "insert" && change.drive === name ? [change.disk] : [],
    );
    const disks = [name, ...inserted].flatMap((label) => mediumOf(label)?.geometry ?? []);
    return { name, type: driveTypeFor(disks), hasChangeLine: true, medium: mediumOf(name) };
  });
  if (!disk.isFloppy) list.push({ name: "C", medium: boot });
  if (media.has("D")) list.push({ name: "D", medium: media.get("D")! });
  const spareDisks = [...media].flatMap(([label, medium]) => (typeof label === "number" ? [medium] : []));
  return new Pc({ drives: list, bootDrive: disk.isFloppy ? "A" : "C", spareDisks }, image, media);
}

function driveTypeFor(disks: Geometry[]): FloppyDriveType {
  return disks.length === 0 ? "1.44M" : DRIVE_TYPES.find(([, takes]) => disks.every(takes))![0];
}
