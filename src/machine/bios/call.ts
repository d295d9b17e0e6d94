import type { Chipset } from "../chipset.js";
import type { Dma } from "../devices/dma.js";
import type { FloppyController } from "../devices/floppy-controller.js";
import type { Display } from "../display.js";
import type { Drives } from "../drives/drives.js";
import type { GuestMemory, PageFault } from "../memory.js";
import { FLAG, type Registers } from "../registers.js";
import type { DiskControllers } from "../v86/index.js";
import { BDA_BYTES, BDA_START } from "./data-area.js";
import type { KeyBuffer } from "./key-buffer.js";

/** The machine, stopped at the entry of a BIOS service. */
export interface BiosCall {
  registers: Registers;
  memory: GuestMemory;
  chipset: Chipset;
  display: Display;
  keys: KeyBuffer;
  drives: Drives;
  dma: Dma;
  floppyController: FloppyController;
  diskControllers: DiskControllers;
}

/** A call that the host has served. */
export interface Served {
  /** What it costs on the clock. */
  instructions: number;
  /** Whether it changed anything but registers, so that a loop around it must not be skipped. */
  hasEffect: boolean;
}

/** A call that met a page fault. It has changed nothing that would keep it from being served again. */
export interface Faulted {
  fault: PageFault;
}

/** The cost of entering and leaving a service. */
export const CALL_INSTRUCTIONS = 40;

const FRAME_BYTES = 6;

/** A page fault in what every service writes to: the frame of the call, and the BIOS's data area. */
export function commonFault({ memory, registers }: BiosCall): PageFault | undefined {
  return memory.faultIn(registers.linearSp, FRAME_BYTES, "write") ?? memory.faultIn(BDA_START, BDA_BYTES, "write");
}

/** Changes a flag in the image of FLAGS that the service's IRET will pop. */
export function setReturnFlag({ memory, registers }: BiosCall, flag: number, isSet: boolean): void {
  const address = registers.linearSp + 4;
  memory.setByte(address, isSet ? memory.byte(address) | flag : memory.byte(address) & ~flag);
}

/** Whether the caller has interrupts off while one is pending. */
export function holdsInterruptBack({ chipset, memory, registers }: BiosCall): boolean {
  return chipset.isInterruptPending && !(memory.word(registers.linearSp + 4) & FLAG.interrupt);
}
