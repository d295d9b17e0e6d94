import { HANDLES_IN_PSP, PSP, PSP_SIGNATURE } from "../calls/structures/psp.js";
import type { Machine } from "../machine/machine.js";
import type { GuestMemory } from "../machine/memory.js";
import { FLAG, linear } from "../machine/registers.js";
import { pathOf, type Call } from "./call-stack.js";
import type { KernelFacts } from "./kernel-facts.js";

export const HANDLE = { input: 0, output: 1, error: 2 };

const EXTENDED_OPEN = 0x6c;
const OPENS = [0x3c, 0x3d, 0x5a, 0x5b, EXTENDED_OPEN];
const CONSOLE_NAME = /(^|[\\/:])CON(\.\w*|:)? *$/i;
const SERIAL_NAME = /(^|[\\/:])(AUX|COM1)(\.\w*|:)? *$/i;

export type HandlesState = Record<"console" | "serial", Set<number>>;

/** Knows which handles of the running process are the console, and which it has opened on COM1. */
export class Handles {
  readonly #machine: Machine;
  readonly #pspVariable: number | undefined;
  #consoleFiles: Set<number>;
  #serialFiles = new Set<number>();

  constructor(machine: Machine, kernel: KernelFacts | undefined) {
    this.#machine = machine;
    this.#pspVariable = kernel?.pspVariable;
    this.#consoleFiles = new Set(kernel?.consoleFiles);
  }

  /** The segment of the running process's PSP, if this DOS has shown where it keeps that. */
  get currentPsp(): number | undefined {
    return this.#pspVariable === undefined ? undefined : this.#machine.memory.word(this.#pspVariable);
  }

  /** A handle of which nothing is known counts as the console. */
  isConsole(handle: number): boolean {
    const file = this.#fileOf(handle);
    return file === undefined || this.#consoleFiles.has(file);
  }

  isSerial(handle: number): boolean {
    return this.#serialFiles.size > 0 && this.#serialFiles.has(this.#fileOf(handle) ?? -1);
  }

  save(): HandlesState {
    return { console: this.#consoleFiles, serial: this.#serialFiles };
  }

  restore(state: HandlesState): void {
    ({ console: this.#consoleFiles, serial: this.#serialFiles } = state);
  }

  onCall(call: Call): void {
    if (!OPENS.includes(call.service) || this.#pspVariable === undefined) return;
    const { si, dx } = call.registers;
    const path = pathOf(this.#machine, call, call.service === EXTENDED_OPEN ? si : dx);
    call.onReturn.push(() => {
      const { flags, ax } = this.#machine.registers;
      const file = flags & FLAG.carry ? undefined : this.#fileOf(ax);
      if (file === undefined) return;
      this.#consoleFiles[CONSOLE_NAME.test(path) ? "add" : "delete"](file);
      this.#serialFiles[SERIAL_NAME.test(path) ? "add" : "delete"](file);
    });
  }

  #fileOf(handle: number): number | undefined {
    const psp = this.currentPsp;
    return psp === undefined ? undefined : fileOfHandle(this.#machine.memory, psp, handle);
  }
}

/** The index in DOS's table of open files that a process's handle stands for. */
export function fileOfHandle(memory: GuestMemory, psp: number, handle: number): number | undefined {
  if (memory.word(linear(psp, 0)) !== PSP_SIGNATURE) return undefined;
  const count = memory.word(linear(psp, PSP.handleCount));
  // Before DOS 3 the table is always the PSP's own, and the fields that point to it are zero.
  const table = count ? memory.pointer(linear(psp, PSP.handleTable)) : linear(psp, PSP.handles);
  return handle < (count || HANDLES_IN_PSP) ? memory.byte(table + handle) : undefined;
}
