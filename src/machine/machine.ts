import type { BlockDevice } from "../contract/block.js";
import { KEYBOARD_IRQ_ENTRY, enterAltKeypad } from "./bios/alt-keypad.js";
import { BIOS } from "./bios/data-area.js";
import { holdsInterruptBack, type Faulted, type Served } from "./bios/call.js";
import { writeParameterTables } from "./bios/floppy-tables.js";
import { floppyService } from "./bios/floppy.js";
import { hardDiskFault } from "./bios/hard-disk.js";
import { KeyBuffer } from "./bios/key-buffer.js";
import { addPrintScreen } from "./bios/print-screen.js";
import { takeShortcut } from "./bios/shortcuts.js";
import { resumeAfterReset } from "./bios/shutdown.js";
import type { Chipset } from "./chipset.js";
import { INSTRUCTIONS_PER_MS, type Clock } from "./clock.js";
import { isFloppyDrive, powerOnKey, type MachineDescription } from "./description.js";
import type { Dma } from "./devices/dma.js";
import { FloppyCable } from "./devices/floppy-cable.js";
import type { FloppyController } from "./devices/floppy-controller.js";
import { Display } from "./display.js";
import { Drives } from "./drives/drives.js";
import { GuestMemory } from "./memory.js";
import { Processor, type ProcessorOptions, type StopReason } from "./processor.js";
import { Registers, linear } from "./registers.js";
import type { MachineSnapshot, RunningSnapshot, SnapshotStore } from "./snapshot.js";
import { Board, DiskControllers, VideoCard, asV86Buffer } from "./v86/index.js";

export { compileScript } from "./v86/index.js";
export type { MachineSnapshot };

/** Sees real-mode code arrive at an address, before it runs there. The guest cannot tell. */
export interface MachineObserver {
  /** At the entry of the BIOS's own video, disk or keyboard service, behind whatever the guest has hooked in. */
  onBios(vector: number): void;
  /** At a breakpoint, or at the current handler of INT 21h or INT 29h. */
  onArrival(address: number): void;
}

export interface MachineOptions extends ProcessorOptions {
  /** Whether the commonest BIOS calls are done from outside. */
  shortcuts?: boolean;
}

const BOOT_SECTOR = 0x7c00;
const POST_LIMIT_MS = 30_000;
const IRET_IN_ROM = { segment: 0xf000, offset: 0xff53 };
/** Where every PC's BIOS has INT 13h, and the floppy service of INT 40h. */
const DISK_ENTRIES = [linear(0xf000, 0xe3fe), linear(0xf000, 0xec59)];
const RESET_ENTRIES = [linear(0xffff, 0), linear(0xf000, 0xe05b)];
/** The BIOS keeps its own variables in the RAM between the last two. */
const UPPER = { videoRom: 0xc0000, empty: 0xca000, biosData: 0xe4000, biosRom: 0xf0000, end: 0x100000 };

/** A deterministic PC, whose drives are those of the description that it was last given. */
export class Machine {
  readonly processor: Processor;
  readonly chipset: Chipset;
  readonly clock: Clock;
  readonly registers: Registers;
  readonly memory: GuestMemory;
  readonly display: Display;
  readonly keys: KeyBuffer;
  readonly drives = new Drives((gap) => this.processor.noteGap(gap));
  readonly dma: Dma;
  readonly floppyController: FloppyController;
  readonly diskControllers: DiskControllers;
  observer: MachineObserver | undefined;
  /** How many trials are open. What the guest does in one will be undone. */
  trials = 0;
  readonly #state = {
    /** The address and the vector of each of the BIOS's own services. */
    entries: [] as number[],
    vectors: [] as number[],
    /** The stack pointer of a call that met a page fault. It will arrive again, and the observer knows of it. */
    faultedCall: undefined as number | undefined,
  };
  readonly #useShortcuts: boolean;
  readonly #board: Board;
  readonly #poweredOff: MachineSnapshot;
  #started: { key: string; snapshot: MachineSnapshot } | undefined;
  #isPaused = false;
  #untilMs = 0;

  constructor({ shortcuts = true, ...options }: MachineOptions = {}) {
    const buffer = asV86Buffer(this.drives.guestDevice("C"));
    this.processor = new Processor(buffer, options);
    const { emulator, clock, chipset } = this.processor;
    this.chipset = chipset;
    this.clock = clock;
    this.registers = new Registers(emulator);
    this.memory = new GuestMemory(emulator);
    this.display = new Display(new VideoCard(emulator), this.memory);
    this.keys = new KeyBuffer(this.memory);
    const { dma, floppyController } = chipset.addFloppyPath(new FloppyCable(this.drives), this.memory);
    this.dma = dma;
    this.floppyController = floppyController;
    this.diskControllers = new DiskControllers(emulator, this.drives, buffer);
    this.#useShortcuts = shortcuts;
    const state = [clock.state, chipset.state, this.processor.state, this.#state];
    this.#board = new Board(emulator, { state, constant: Object.values(this.diskControllers.buffers) });
    this.#poweredOff = this.snapshot();
  }

  /** The disk that the machine boots from, as the host reads and writes it. */
  get disk(): BlockDevice {
    return this.drives.diskIn(this.drives.description.bootDrive) ?? this.drives.hardDisks.C;
  }

  /**
   * Runs the BIOS up to the first instruction of the boot sector, and gives false if it finds none. The caller can then
   * still write to `disk`. The BIOS takes most of a boot, so its result is kept for the same hardware and boot sector:
   * the last one here, and all in `store`.
   */
  powerOn(description: MachineDescription, store?: SnapshotStore<MachineSnapshot>): boolean {
    const key = powerOnKey(description);
    if (this.#started?.key !== key) {
      let snapshot = store?.get(key);
      if (!snapshot) {
        this.restore(this.#poweredOff, description);
        this.diskControllers.connect();
        if (!this.diskControllers.withoutBusMaster(() => this.#runBios())) return false;
        snapshot = this.snapshot();
        // The BIOS has gone on to a floppy, which the key does not name.
        if (description.bootDrive === "C" && snapshot.drives.floppies.isUsed) return true;
        store?.add(key, snapshot);
      }
      this.#started = { key, snapshot };
    }
    this.restore(this.#started.snapshot, description);
    return true;
  }

  /** Runs until `pause`, until the clock reads `untilMs`, or until the guest can go no further. */
  run(untilMs: number): Exclude<StopReason, "breakpoint"> | "no-boot" {
    this.#untilMs = untilMs;
    for (let isArriving = this.#isPaused; ; isArriving = true) {
      this.#isPaused = false;
      const address = this.registers.linearIp;
      const vector = isArriving ? this.#serviceAt(address) : undefined;
      if (vector === BIOS.disk && holdsInterruptBack(this)) {
        // A PC's disk service lets interrupts in while it waits, and disks here take no time.
        this.chipset.admitInterrupt();
      } else if (isArriving && this.registers.isRealMode) {
        this.processor.jit.events++;
        if (RESET_ENTRIES.includes(address) && resumeAfterReset(this)) continue;
        if (vector === BIOS.bootstrap) return "reset";
        if (vector === BIOS.noBoot) return "no-boot";
        if (vector === undefined) this.observer?.onArrival(address);
        else if (this.#state.faultedCall === this.registers.linearSp) this.#state.faultedCall = undefined;
        else this.observer?.onBios(vector);
        if (this.#isPaused) return "paused";
        const isUntouched = this.registers.linearIp === address;
        if (vector !== undefined && isUntouched) this.#serve(vector);
        if (address === KEYBOARD_IRQ_ENTRY && isUntouched) enterAltKeypad(this);
      }
      const stop = this.processor.run(this.#untilMs);
      this.processor.stepper?.beforeHost();
      if ((stop === "reset" || stop === "triple-fault") && resumeAfterReset(this)) this.processor.endReset();
      else if (stop !== "breakpoint") return stop;
      if (this.#isPaused) return "paused";
    }
  }

  /** Ends the current `run`. The next begins by telling the observer of the place where the processor then is. */
  pause(): void {
    this.#isPaused = true;
    this.processor.pause();
  }

  /** For the observer: the current `run` ends as if its time were up, once the call at hand has been served. */
  cutShort(): void {
    this.#untilMs = 0;
  }

  /** For the observer: the guest has done something that counts, so the loop that it is in must not be skipped. */
  noteEffect(): void {
    this.processor.idle.effects++;
  }

  /** For the observer: what the guest has just done will count after so many ms, so its loop is skipped no further. */
  expectEffect(afterMs: number): void {
    this.processor.idle.expectEffect(this.clock.instructions + Math.floor(afterMs * INSTRUCTIONS_PER_MS));
  }

  /** At the entry of a handler: leaves it without running it. */
  returnFromInterrupt(): void {
    this.registers.jump(IRET_IN_ROM.segment, IRET_IN_ROM.offset);
  }

  /** Of a paused machine. */
  snapshot(): MachineSnapshot {
    const snapshot = { ...this.#board.save(), drives: this.drives.save() };
    this.#settle();
    return snapshot;
  }

  /** Leaves a paused machine as a snapshot and a restore of it would, without the copying. */
  settle(): void {
    this.#board.dropCaches();
    this.#settle();
  }

  /** `description` gives the disk images, which a snapshot does not hold. By default they stay as they are. */
  restore(snapshot: MachineSnapshot, description = this.drives.description): void {
    this.#board.restore(snapshot, this.processor.isBroken);
    this.drives.restore(snapshot.drives, description);
    this.#settle();
  }

  /** Between runs: drops what no snapshot can hold, such as compiled code, which the guest could tell by the clock. */
  dropCaches(): void {
    const pace = this.processor.savePace();
    this.#board.dropCaches();
    this.processor.restorePace(pace);
  }

  /** Just after `dropCaches`. It changes nothing in how the run goes on. */
  saveRunning(): RunningSnapshot {
    const pace = this.processor.savePace();
    return { ...this.#board.save({ isRunning: true }), drives: this.drives.save(), pace, isPaused: this.#isPaused };
  }

  restoreRunning(snapshot: RunningSnapshot, description: MachineDescription): void {
    this.restore(snapshot, description);
    this.processor.restorePace(snapshot.pace);
    this.#isPaused = snapshot.isPaused;
  }

  #serviceAt(address: number): number | undefined {
    const index = this.#state.entries.indexOf(address);
    return index < 0 ? undefined : this.#state.vectors[index];
  }

  #serve(vector: number): void {
    const served = this.#diskService(vector) ?? (this.#useShortcuts ? takeShortcut(this, vector) : undefined);
    if (!served) return;
    if ("fault" in served) {
      this.#state.faultedCall = this.registers.linearSp;
      return this.memory.raise(served.fault);
    }
    if (served.hasEffect) this.noteEffect();
    this.clock.advance(served.instructions);
    this.returnFromInterrupt();
  }

  /** The parts of INT 13h that the BIOS lacks. They are no shortcut: the BIOS would answer otherwise. */
  #diskService(vector: number): Served | Faulted | undefined {
    return vector === BIOS.disk ? (floppyService(this) ?? hardDiskFault(this)) : undefined;
  }

  #runBios(): boolean {
    const { processor, memory } = this;
    processor.addBreakpoint(BOOT_SECTOR);
    const { drives, bootDrive } = this.drives.description;
    if (bootDrive === "A") for (const address of DISK_ENTRIES) processor.addBreakpoint(address);
    do {
      if (processor.run(POST_LIMIT_MS) !== "breakpoint") return false;
      if (bootDrive === "A" && DISK_ENTRIES.includes(this.registers.linearIp)) this.#serve(BIOS.disk);
    } while (this.registers.linearIp !== BOOT_SECTOR);
    if (drives.some((drive) => isFloppyDrive(drive) && drive.hasChangeLine)) writeParameterTables(memory);
    const services = new Map<number, number>(DISK_ENTRIES.map((address) => [address, BIOS.disk]));
    for (const vector of Object.values(BIOS)) services.set(memory.pointer(4 * vector), vector);
    for (const address of RESET_ENTRIES) services.set(address, BIOS.bootstrap);
    Object.assign(this.#state, { entries: [...services.keys()], vectors: [...services.values()] });
    addPrintScreen(memory);
    memory.write(UPPER.empty, Buffer.alloc(UPPER.biosData - UPPER.empty, 0xff));
    memory.protect(UPPER.videoRom, UPPER.biosData);
    memory.protect(UPPER.biosRom, UPPER.end);
    // SeaBIOS leaves the gate open. An AT's BIOS closes it, so that addresses wrap as on an 8086.
    this.chipset.setA20(false);
    return true;
  }

  #settle(): void {
    this.processor.settle();
    for (const address of this.#state.entries) this.processor.addBreakpoint(address);
    this.processor.addBreakpoint(KEYBOARD_IRQ_ENTRY);
    this.observer = undefined;
    this.#isPaused = true;
  }
}
