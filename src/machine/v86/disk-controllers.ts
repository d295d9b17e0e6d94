import { SECTOR_BYTES, type BlockDevice } from "../../contract/block.js";
import { DRIVE_TYPES, isFloppyDrive, type HardDiskName } from "../description.js";
import type { Drives } from "../drives/drives.js";
import type { Emulator } from "./types.js";

/** v86's own names. */
interface Controllers {
  ide: { primary: Record<"master" | "slave", object> };
}

const CMOS = { floppyTypes: 0x10, hardDiskTypes: 0x12, equipment: 0x14, translation: 0x39, bootOrder: 0x3d };
const FLOPPY_THEN_HARD_DISK = 0x21;
const USER_DEFINED_DISK = { C: 0xf0, D: 0x0f };
const FLOPPY_COUNT_SHIFT = 6;
const IDE = { count: 0x1f2, device: 0x1f6, command: 0x1f7, control: 0x3f6 };
const ATA = { byLba: 0xe0, slave: 0x10, interruptsOn: 0x08, ready: 0x50 };
/** Reading and writing sectors, with 28 and 48 bits of address, and the two kinds of IDENTIFY. */
const KNOWN_ATA_COMMANDS = [0x20, 0x24, 0x30, 0x34, 0xa1, 0xec];
/** The word of a configuration space that has the class, an IDE controller's class, and a bit of its interface. */
const PCI = { class: 2, ide: 0x0101, busMaster: 0x8000 };

/** A disk as v86's controllers expect one, answering at once. */
export function asV86Buffer(device: BlockDevice): object {
  const buffer = {
    get: (offset: number, length: number, done: (bytes: Uint8Array) => void) => done(device.read(offset, length)),
    get_from_cache: () => undefined,
    set: (offset: number, bytes: Uint8Array, done: () => void) => {
      device.write(offset, bytes);
      done();
    },
  };
  return Object.defineProperty(buffer, "byteLength", { get: () => device.size });
}

/** Connects the drives to the CMOS and to v86's IDE controller, for the BIOS's probing and for guests that use the ports. */
export class DiskControllers {
  /** What the controller reads and writes. None is part of a snapshot. */
  readonly buffers: Record<HardDiskName, object>;
  readonly #emulator: Emulator;
  readonly #drives: Drives;

  /** `firstHardDisk` is the buffer that v86 was made with. */
  constructor(emulator: Emulator, drives: Drives, firstHardDisk: object) {
    this.#emulator = emulator;
    this.#drives = drives;
    this.buffers = { C: firstHardDisk, D: asV86Buffer(drives.guestDevice("D")) };
    this.#watchCommands();
  }

  /** Before power-on: sets the CMOS and the IDE controller up for the machine's description. */
  connect(): void {
    const { description, hardDisks } = this.#drives;
    const cmos = this.#emulator.cpu.devices.rtc.cmos_data;
    // With no translation, the BIOS reports the drive's own geometry, whatever it is.
    cmos[CMOS.translation] = cmos[CMOS.hardDiskTypes] = 0;
    for (const name of ["C", "D"] as const) {
      const { size, medium } = hardDisks[name];
      Object.assign(this.#controllers.ide.primary[name === "C" ? "master" : "slave"], {
        drive_connected: size > 0,
        buffer: size > 0 ? this.buffers[name] : null,
        sector_count: Math.ceil(size / SECTOR_BYTES),
        cylinder_count: medium.geometry.cylinders,
        head_count: medium.geometry.heads,
        sectors_per_track: medium.geometry.sectors,
      });
      if (size > 0) cmos[CMOS.hardDiskTypes]! |= USER_DEFINED_DISK[name];
    }
    const floppyDrives = description.drives.filter(isFloppyDrive);
    const [first = 0, second = 0] = floppyDrives.map(({ type }) => DRIVE_TYPES[type].code);
    cmos[CMOS.floppyTypes] = (first << 4) | second;
    if (floppyDrives[1]?.hasChangeLine) cmos[CMOS.equipment]! |= 1 << FLOPPY_COUNT_SHIFT;
    if (description.bootDrive === "A") cmos[CMOS.bootOrder] = FLOPPY_THEN_HARD_DISK;
  }

  /**
   * Runs the BIOS's POST with the IDE controller's bus mastering hidden. The BIOS then moves sectors through the ports,
   * as on an ISA PC, and with no IRQ 14, which the shortcut would have to raise too.
   */
  withoutBusMaster<Result>(post: () => Result): Result {
    const space = this.#emulator.cpu.devices.pci.device_spaces.find(
      (each) => each && each[PCI.class]! >>> 16 === PCI.ide,
    )!;
    space[PCI.class]! &= ~PCI.busMaster;
    const result = post();
    space[PCI.class]! |= PCI.busMaster;
    return result;
  }

  /** Leaves the IDE controller as the BIOS does after a transfer that ends before `nextSector`. */
  showTransfer(name: HardDiskName, nextSector: number): void {
    const { io } = this.#emulator.cpu;
    io.port_write8(IDE.control, ATA.interruptsOn);
    io.port_write8(IDE.device, ATA.byLba | (name === "D" ? ATA.slave : 0));
    [0, nextSector, nextSector >> 8, nextSector >> 16].forEach((value, index) =>
      io.port_write8(IDE.count + index, value & 0xff),
    );
    const drive = this.#controllers.ide.primary[name === "C" ? "master" : "slave"];
    Object.assign(drive, { status_reg: ATA.ready, error_reg: 0 });
  }

  get #controllers(): Controllers {
    return this.#emulator.cpu.devices as unknown as Controllers;
  }

  /** Notices the commands that v86 emulates only in part. */
  #watchCommands(): void {
    const port = this.#emulator.cpu.io.ports[IDE.command]!;
    const { write8 } = port;
    port.write8 = (value) => {
      if (!KNOWN_ATA_COMMANDS.includes(value)) this.#drives.noteGap("ide-command");
      write8.call(port.device, value);
    };
  }
}
