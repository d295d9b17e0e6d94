import { SECTOR_BYTES, type BlockDevice } from "../../contract/block.js";
import { DRIVE_LIMITS } from "../../contract/drives.js";
import { OracleError } from "../../contract/errors.js";
import {
  isHardDisk,
  type DiskChange,
  type DriveName,
  type FloppyName,
  type HardDiskName,
  type MachineDescription,
} from "../description.js";
import type { Gap } from "../gaps.js";
import { Floppies, type FloppiesState } from "./floppies.js";
import { sectorNumber, type SectorAddress } from "./floppy-disk.js";
import { HardDisk, type DiskChanges } from "./hard-disk.js";

/** Sectors that the guest has read or written, counted from the start of the disk. */
export interface Transfer {
  drive: DriveName;
  kind: "read" | "write";
  sector: number;
  count: number;
}

export interface DrivesState extends Record<HardDiskName, DiskChanges> {
  floppies: FloppiesState;
  /** The length of each read of D: since power-on, by its offset. Any disk with the same bytes there fits the snapshot. */
  readsOfD: ReadonlyMap<number, number>;
}

/** The machine's drives and the disks in them. */
export class Drives {
  readonly hardDisks = { C: new HardDisk(), D: new HardDisk() };
  readonly floppies = new Floppies();
  readonly noteGap: (gap: Gap) => void;
  description: MachineDescription = { drives: [], bootDrive: "C" };
  #readsOfD = new Map<number, number>();
  readonly #watchers = new Set<(transfer: Transfer) => void>();
  readonly #guestDevices = { C: this.#asSeenByGuest("C"), D: this.#asSeenByGuest("D") };

  constructor(noteGap: (gap: Gap) => void) {
    this.noteGap = noteGap;
  }

  get hasHardDiskFaults(): boolean {
    return this.hardDisks.C.hasFaults || this.hardDisks.D.hasFaults;
  }

  /** The disk in a drive, as the host reads and writes it: nothing is reported, protected or bad. */
  diskIn(name: DriveName): BlockDevice | undefined {
    if (name === "A" || name === "B") return this.floppies.diskIn(name);
    return this.hardDisks[name].size > 0 ? this.hardDisks[name] : undefined;
  }

  /** Inserts or ejects a floppy. */
  change(change: DiskChange): void {
    this.floppies.change(change);
  }

  /**
   * Tells `watcher` of each transfer by the guest, through the BIOS or a controller, until the function that this
   * returns is called. A snapshot or a restore does not end it. What the host reads and writes is not reported.
   */
  watch(watcher: (transfer: Transfer) => void): () => void {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  report(drive: DriveName, kind: Transfer["kind"], offset: number, length: number): void {
    for (const watcher of this.#watchers) {
      watcher({ drive, kind, sector: Math.floor(offset / SECTOR_BYTES), count: Math.ceil(length / SECTOR_BYTES) });
    }
  }

  reportSector(drive: FloppyName, kind: Transfer["kind"], address: SectorAddress): void {
    const disk = this.#watchers.size > 0 ? this.floppies.diskIn(drive) : undefined;
    const sector = disk && sectorNumber(disk.geometry, address);
    if (sector !== undefined) this.report(drive, kind, sector * SECTOR_BYTES, SECTOR_BYTES);
  }

  /** A hard disk as the guest reaches it: each transfer is reported. */
  guestDevice(name: HardDiskName): BlockDevice {
    return this.#guestDevices[name];
  }

  save(): DrivesState {
    return {
      C: this.hardDisks.C.save(),
      D: this.hardDisks.D.save(),
      floppies: this.floppies.save(),
      readsOfD: new Map(this.#readsOfD),
    };
  }

  restore(state: DrivesState, description: MachineDescription): void {
    this.description = description;
    this.#readsOfD = new Map(state.readsOfD);
    const described = description.drives.filter(isHardDisk);
    for (const name of ["C", "D"] as const) {
      this.hardDisks[name].restore(described.find((drive) => drive.name === name)?.medium, state[name]);
    }
    this.floppies.restore(state.floppies, description);
  }

  /** INT 13h stops before a fault, so only a guest that drives the IDE controller itself meets one here. */
  #asSeenByGuest(name: HardDiskName): BlockDevice {
    const disk = this.hardDisks[name];
    const checkSectors = (offset: number, length: number): void => {
      const bad = disk.firstBadSector(offset / SECTOR_BYTES, length / SECTOR_BYTES);
      if (bad !== undefined) this.noteGap("disk-controller");
    };
    return {
      get size() {
        return disk.size;
      },
      read: (offset, length) => {
        checkSectors(offset, length);
        if (name === "D") this.#readsOfD.set(offset, Math.max(length, this.#readsOfD.get(offset) ?? 0));
        this.report(name, "read", offset, length);
        return disk.read(offset, length);
      },
      write: (offset, bytes) => {
        if (disk.medium.readOnly) return this.noteGap("disk-controller");
        checkSectors(offset, bytes.length);
        disk.write(offset, bytes);
        if (name === "D" && disk.writtenBytes > DRIVE_LIMITS.writtenBytes) {
          const message = `The guest wrote to over ${DRIVE_LIMITS.writtenBytes} bytes of D:, the limit. Write less, or give a smaller disk.`;
          throw new OracleError("too-large", message);
        }
        this.report(name, "write", offset, bytes.length);
      },
    };
  }
}
