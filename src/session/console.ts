import { LIMITS } from "../contract/limits.js";
import { BIOS, TELETYPE } from "../machine/bios/data-area.js";
import type { SavedScreen } from "../machine/display.js";
import { DOS, FAST_CONSOLE, callAt, isVectorSet, type Call } from "./call-stack.js";
import type { Control, End } from "./control.js";
import type { Guest } from "./guest.js";
import type { Output } from "./output.js";

const WRITE = 0x40;
const STANDARD_ERROR = 2;
/** The services of INT 10h that take characters. ANSI.SYS calls others for the bytes of an escape sequence. */
const VIDEO_WRITES = [0x09, 0x0a, TELETYPE, 0x13];
/** A prompt is not output, and may go this far beyond the limit. */
const PROMPT_ROOM = 1024;

interface ConsoleSession extends Guest {
  readonly output: Output;
  readonly waiting: { noteProgress(): void };
  stop(end: End): void;
}

/** A byte on its way through handlers that a program has put in, and which may change or drop it. */
interface HookedByte {
  call: Call;
  screen: SavedScreen;
  /** Whether the console driver has the byte, and has not yet handed it to a hook of INT 10h. */
  isWithDriver: boolean;
  byte: number;
  isPrinted: boolean;
  /** If a hook made this call, this is the byte in whose place it prints something else. */
  outer: HookedByte | undefined;
}

/**
 * Takes down what reaches the console. A byte counts when DOS's console driver gets it by INT 29h, or the BIOS by
 * teletype. Behind a hook of either, it counts only if it comes out again, or changes the screen.
 */
export class Console {
  readonly #session: ConsoleSession;
  readonly #onPrint: (byte: number) => void;
  #hooked: HookedByte | undefined;
  #watched: number[] = [];

  constructor(session: ConsoleSession, onPrint: (byte: number) => void) {
    this.#session = session;
    this.#onPrint = onPrint;
  }

  /** Whether a byte is on its way through a program's hooks. */
  get isBusy(): boolean {
    return this.#hooked !== undefined;
  }

  /** Runs at the current handler of INT 29h, and gives whether the call goes ahead. */
  onFastConsole(call: Call, control: Control): boolean {
    const { machine, calls } = this.#session;
    if (!isVectorSet(machine, FAST_CONSOLE)) return false;
    const byte = call.registers.ax & 0xff;
    const isDriver = machine.registers.linearIp === this.#driver();
    if (control.intercept || (isDriver && !this.#videoHook())) return this.#print(byte, call, control);

    const outer = this.#hooked && calls.open.includes(this.#hooked.call) ? this.#hooked : undefined;
    const hooked = { call, screen: machine.display.save(), isWithDriver: isDriver, byte, isPrinted: false, outer };
    this.#hooked = hooked;
    this.#watch([this.#driver(), this.#videoHook()].filter((address) => address !== undefined));
    call.onReturn.push(() => this.#finish(hooked, control));
    return true;
  }

  /** Runs at a breakpoint that is no DOS call. */
  onArrival(address: number, control: Control): void {
    const hooked = this.#openHookedByte();
    if (!hooked) return;
    const { ax } = this.#session.machine.registers;
    if (address === this.#videoHook() && VIDEO_WRITES.includes(ax >> 8)) hooked.isWithDriver = false;
    if (address !== this.#driver()) return;
    hooked.byte = ax & 0xff;
    hooked.isWithDriver = true;
    if (this.#videoHook()) return;
    this.#print(hooked.byte, hooked.call, control);
  }

  /** Runs at the entry of the BIOS's own video service. */
  onVideoBios(control: Control): void {
    const { machine } = this.#session;
    const { ax } = machine.registers;
    if (ax >> 8 !== TELETYPE) return;
    const hooked = this.#openHookedByte();
    // The console driver calls teletype for a byte that has been counted.
    if (hooked ? hooked.isWithDriver : this.#innermostCall()?.vector === FAST_CONSOLE) return;
    this.#print(ax & 0xff, hooked?.call ?? callAt(machine, BIOS.video), control);
  }

  #finish(hooked: HookedByte, control: Control): void {
    this.#hooked = hooked.outer;
    if (!hooked.outer) this.#watch([]);
    if (hooked.isPrinted) return;
    const { bytes, cursor } = this.#session.machine.display.save();
    const hasDrawn = cursor !== hooked.screen.cursor || Buffer.compare(bytes, hooked.screen.bytes) !== 0;
    if (hasDrawn || hooked.isWithDriver) this.#print(hooked.byte, hooked.call, control);
  }

  /** Gives whether the byte goes on to the screen. */
  #print(byte: number, printing: Call, control: Control): boolean {
    const session = this.#session;
    const { machine, output } = session;
    machine.noteEffect();
    session.waiting.noteProgress();
    for (let hooked = this.#hooked; hooked; hooked = hooked.outer) hooked.isPrinted = true;
    if (control.intercept) {
      machine.returnFromInterrupt();
      control.intercept(byte);
      return false;
    }
    const call = session.calls.current;
    const isError = call?.service === WRITE && call.registers.bx === STANDARD_ERROR;
    output.push(byte, control.originOf?.(byte, call ?? printing) ?? 0, isError);
    this.#onPrint(byte);
    if (output.length > LIMITS.outputBytes + PROMPT_ROOM) session.stop("output-limit");
    return true;
  }

  /** The console driver's handler of INT 29h. While DOS boots, that is whichever is there. */
  #driver(): number | undefined {
    const { kernel, machine } = this.#session;
    return kernel ? kernel.consoleHandler : machine.memory.pointer(4 * FAST_CONSOLE);
  }

  /** The handler of INT 10h, if it has changed since the boot. */
  #videoHook(): number | undefined {
    const { kernel, machine } = this.#session;
    const handler = machine.memory.pointer(4 * BIOS.video);
    return kernel && handler !== kernel.handlers[BIOS.video] ? handler : undefined;
  }

  #openHookedByte(): HookedByte | undefined {
    return this.#hooked && this.#hooked.call === this.#innermostCall() ? this.#hooked : undefined;
  }

  #innermostCall(): Call | undefined {
    return this.#session.calls.open.findLast(({ vector }) => vector === DOS || vector === FAST_CONSOLE);
  }

  #watch(addresses: number[]): void {
    const { processor } = this.#session.machine;
    for (const address of this.#watched) processor.removeBreakpoint(address);
    for (const address of addresses) processor.addBreakpoint(address);
    this.#watched = addresses;
  }
}
