import { BIOS, keyboardService } from "../../machine/bios/data-area.js";
import { callAt, isExec, type Call } from "../call-stack.js";
import type { Guest } from "../guest.js";
import { HANDLE } from "../handles.js";
import type { WaitDetector } from "./waiting.js";

const KEYBOARD_IRQ = 0x09;

const READ = 0x3f;
const STANDARD_INPUT_READS = [0x01, 0x07, 0x08, 0x0a, 0x0c, READ];
/** A guest whose registers have so often been as they were before is halted, or going round a loop that waits. */
const IDLE_REPEATS = 5;
/** The time to the next sample is a share of that for which the guest has been quiet, but at least so many ms. */
const SAMPLING = { closely: { least: 1, share: 1 / 32 }, loosely: { least: 10, share: 1 / 4 } };
const LONGEST_INTERVAL_MS = 250;
const MAX_SAMPLES = 4096;
/** A guest that only gives a device a command reads its port fewer times than this. */
const POLLING_READS = 8;
/** This is longer than a tick, since a loop may halt between its polls. */
const POLL_GAP_MS = 60;
/** A system such as Windows keeps going back to real mode, but some sample in this time finds it in its own. */
const PROTECTED_MS = 2000;
/** Such a system may doze once it has been quiet for this long. */
const DROWSY_MS = 200;

/** Follows a device's count of the reads that found nothing. */
interface PollCount {
  isPolled: boolean;
  count: number;
  lastRead: number;
}

const UNPOLLED: PollCount = { isPolled: false, count: 0, lastRead: -Infinity };

export interface IdleWatchState {
  usesBios: boolean;
  nextSample: number;
  handlers: [exec: Call, handler: number][];
  ports: [keyboard: PollCount, serial: PollCount];
  lastProtected: number;
  samples: { since: number; seen: Set<string>; repeats: number };
  askedIn?: Call;
  biosRead?: { call: Call; reader: Call };
}

/**
 * Notices a guest that is idle, and one that listens for input without calling INT 16h.
 * Its registers are sampled at times that depend on the guest alone, so a debugger or a skipped loop changes nothing.
 */
export class IdleWatch {
  /** Whether the running program has asked the BIOS for a key, though it owns the keyboard. */
  usesBios = false;
  /** When `sample` is due. */
  nextSample: number;
  readonly #guest: Guest;
  readonly #waiting: WaitDetector;
  /** The handler of INT 9 that each running program found. */
  #handlerAtExec = new WeakMap<Call, number>();
  #keyboardPort = UNPOLLED;
  #serialPort = UNPOLLED;
  #lastProtected = -Infinity;
  #samples = { since: -1, seen: new Set<string>(), repeats: 0 };
  /** The DOS call in which the BIOS was last asked for a key. */
  #askedIn: Call | undefined;
  #biosRead: { call: Call; reader: Call } | undefined;

  constructor(guest: Guest, waiting: WaitDetector) {
    this.#guest = guest;
    this.#waiting = waiting;
    this.nextSample = guest.machine.clock.now + SAMPLING.loosely.least;
  }

  get isIdle(): boolean {
    if (this.#guest.machine.processor.doze.isAsleep) return true;
    return this.#samples.since === this.#waiting.lastProgress && this.#samples.repeats >= IDLE_REPEATS;
  }

  get usesProtectedMode(): boolean {
    return this.#guest.machine.clock.now - this.#lastProtected < PROTECTED_MS;
  }

  /** Whether it is quiet, and of the kind whose idle loop cannot be skipped exactly at a small cost. */
  get isDrowsy(): boolean {
    return this.usesProtectedMode && this.#waiting.quietMs >= DROWSY_MS;
  }

  /** Whether the program takes keys from the hardware itself. */
  get ownsKeyboard(): boolean {
    const { calls, kernel, machine } = this.#guest;
    const exec = calls.open.findLast(isExec);
    const before = (exec && this.#handlerAtExec.get(exec)) ?? kernel?.handlers[KEYBOARD_IRQ];
    return this.#keyboardPort.isPolled || (kernel !== undefined && machine.memory.pointer(4 * KEYBOARD_IRQ) !== before);
  }

  get pollsSerial(): boolean {
    return this.#serialPort.isPolled;
  }

  /** A read that will not call INT 16h again: the BIOS's own, or one of a DOS that has its own keyboard driver. */
  get blockedRead(): Call | undefined {
    const { calls, handles, machine } = this.#guest;
    const read = this.#biosRead;
    if (read && calls.open.includes(read.call)) return machine.keys.isEmpty ? read.reader : undefined;
    const call = this.#inputRead;
    return call && call !== this.#askedIn && handles.isConsole(HANDLE.input) ? call : undefined;
  }

  /** A read of standard input, where that is COM1 and has nothing more. */
  get blockedSerialRead(): Call | undefined {
    return this.pollsSerial && this.#guest.handles.isSerial(HANDLE.input) ? this.#inputRead : undefined;
  }

  /** Whether the read that waits is of COM1, though DOS looks at the keyboard in it, for Ctrl-C. */
  get readsSerial(): boolean {
    const { calls, handles } = this.#guest;
    const call = calls.current;
    if (this.blockedSerialRead) return true;
    return this.pollsSerial && call?.service === READ && !handles.isConsole(call.registers.bx);
  }

  save(): IdleWatchState {
    const { usesBios, nextSample } = this;
    return {
      ...{ usesBios, nextSample, lastProtected: this.#lastProtected, samples: this.#samples },
      ...{ askedIn: this.#askedIn, biosRead: this.#biosRead },
      handlers: this.#guest.calls.execs.map((exec) => [exec, this.#handlerAtExec.get(exec)!]),
      ports: [this.#keyboardPort, this.#serialPort],
    };
  }

  restore(state: IdleWatchState): void {
    ({ usesBios: this.usesBios, nextSample: this.nextSample, lastProtected: this.#lastProtected } = state);
    ({ samples: this.#samples, askedIn: this.#askedIn, biosRead: this.#biosRead } = state);
    this.#handlerAtExec = new WeakMap(state.handlers);
    [this.#keyboardPort, this.#serialPort] = state.ports;
  }

  onCall(call: Call): void {
    if (!isExec(call)) return;
    this.#handlerAtExec.set(call, this.#guest.machine.memory.pointer(4 * KEYBOARD_IRQ));
    this.usesBios = false;
  }

  /** Runs at the entry of INT 16h, for a read or a poll. */
  onBiosCall(call: Call | undefined): void {
    this.#askedIn = call;
    this.usesBios ||= call === undefined && this.ownsKeyboard;
    this.#biosRead = undefined;
  }

  /** Runs at the entry of INT 16h. If the BIOS is about to wait, the key that it is sent may never reach its buffer. */
  followBiosRead(reader: Call): void {
    const { calls, machine } = this.#guest;
    if (keyboardService(machine.registers.ax >> 8) !== "read") return;
    const call = reader.vector === BIOS.keyboard ? reader : callAt(machine, BIOS.keyboard);
    calls.push(call);
    this.#biosRead = { call, reader };
  }

  sample(): void {
    const { machine } = this.#guest;
    const waiting = this.#waiting;
    const { keyboard, serial } = machine.chipset;
    waiting.noteTraffic();
    if (!machine.registers.isRealMode) this.#lastProtected = machine.clock.now;
    this.#keyboardPort = recount(this.#keyboardPort, keyboard.state.emptyReads, machine.clock.now);
    this.#serialPort = recount(this.#serialPort, serial.state.emptyReads, machine.clock.now);
    const mayWait = this.ownsKeyboard || this.blockedRead !== undefined;
    const { least, share } = mayWait ? SAMPLING.closely : SAMPLING.loosely;
    this.nextSample = machine.clock.now + Math.min(Math.max(least, share * waiting.quietMs), LONGEST_INTERVAL_MS);
    if (this.#samples.since !== waiting.lastProgress || this.#samples.seen.size >= MAX_SAMPLES) {
      this.#samples = { since: waiting.lastProgress, seen: new Set(), repeats: 0 };
    }
    const state = Object.values(machine.registers.full()).join();
    if (this.#samples.seen.has(state)) this.#samples.repeats++;
    else this.#samples.seen.add(state);
  }

  get #inputRead(): Call | undefined {
    const call = this.#guest.calls.current;
    const isRead = call && STANDARD_INPUT_READS.includes(call.service);
    return isRead && (call.service !== READ || call.registers.bx === HANDLE.input) ? call : undefined;
  }
}

function recount(before: PollCount, count: number, now: number): PollCount {
  const lastRead = count === before.count ? before.lastRead : now;
  return { count, lastRead, isPolled: count >= POLLING_READS && now - lastRead <= POLL_GAP_MS };
}
