import {
  isFloppyDrive,
  type DiskChange,
  type FloppyDriveDescription,
  type FloppyLabel,
  type FloppyName,
  type MachineDescription,
} from "../description.js";
import { FloppyDisk, type FloppyChanges } from "./floppy-disk.js";

interface Slot {
  disk: FloppyLabel | null;
  /** The change line: set when the door opens, until the BIOS has noticed. */
  isChanged: boolean;
}

export interface FloppiesState {
  slots: Record<FloppyName, Slot>;
  changes: ReadonlyMap<FloppyLabel, FloppyChanges>;
  /** Whether anything since power-on has depended on a disk, or on its absence. If not, any disks fit the snapshot. */
  isUsed: boolean;
}

const AT_POWER_ON: FloppiesState = {
  slots: { A: { disk: "A", isChanged: false }, B: { disk: "B", isChanged: false } },
  changes: new Map(),
  isUsed: false,
};

/** The floppy drives, the disks in them, and the disks that wait beside the PC. */
export class Floppies {
  /** In the order of their BIOS numbers. */
  drives: FloppyDriveDescription[] = [];
  #slots = AT_POWER_ON.slots;
  #disks = new Map<FloppyLabel, FloppyDisk>();
  #isUsed = false;

  get isUsed(): boolean {
    return this.#isUsed;
  }

  /** For the host: looking does not count as use. */
  diskIn(name: FloppyName): FloppyDisk | undefined {
    const { disk } = this.#slots[name];
    return disk === null ? undefined : this.#disks.get(disk);
  }

  /** For the guest. */
  use(name: FloppyName): FloppyDisk | undefined {
    this.noteUse();
    return this.diskIn(name);
  }

  noteUse(): void {
    this.#isUsed = true;
  }

  /** The line of an empty drive stays active. */
  isChanged(name: FloppyName): boolean {
    return this.#slots[name].isChanged || !this.diskIn(name);
  }

  /** As a step of the head does. */
  resetChangeLine(name: FloppyName): void {
    if (this.#slots[name].isChanged) this.#set(name, { ...this.#slots[name], isChanged: false });
  }

  /** A disk that is inserted leaves the drive that it was in, and keeps what the guest wrote on it. */
  change(change: DiskChange): void {
    this.noteUse();
    if (change.kind === "eject") return this.#set(change.drive, { disk: null, isChanged: true });
    for (const { name } of this.drives)
      if (this.#slots[name].disk === change.disk) this.change({ kind: "eject", drive: name });
    this.#set(change.drive, { disk: change.disk, isChanged: true });
  }

  save(): FloppiesState {
    const disks = [...this.#disks].map(([label, disk]) => [label, disk.save()] as const);
    const changes = new Map(disks.filter(([, { tracks }]) => tracks.size > 0));
    return { slots: this.#slots, changes, isUsed: this.#isUsed || changes.size > 0 };
  }

  restore({ slots, changes, isUsed }: FloppiesState, { drives, spareDisks = [] }: MachineDescription): void {
    this.drives = drives.filter(isFloppyDrive);
    this.#slots = slots;
    this.#isUsed = isUsed;
    this.#disks = new Map();
    for (const { name, medium } of this.drives) {
      if (medium) this.#disks.set(name, new FloppyDisk(medium, changes.get(name)));
    }
    spareDisks.forEach((medium, index) => this.#disks.set(index + 1, new FloppyDisk(medium, changes.get(index + 1))));
  }

  #set(name: FloppyName, slot: Slot): void {
    this.#slots = { ...this.#slots, [name]: slot };
  }
}
