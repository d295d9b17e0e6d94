import { PSP, PSP_SIGNATURE } from "../calls/structures/psp.js";
import type { Scope } from "../contract/debug-options.js";
import type { Instrument, Observer } from "../session/events.js";
import { driverSegments } from "../observe/inspect/devices.js";
import type { Process } from "../session/processes.js";
import type { Session } from "../session/session.js";
import { TransferArea } from "../observe/trace/transfer-area.js";
import { linear } from "../machine/registers.js";
import type { Flow } from "./flow.js";
import type { Symbols } from "./placement.js";

export interface ProgressListener {
  /** `step`, `needsFollowing` or `isWithin` may have changed. */
  onChange(): void;
  /** At its first instruction. `path` is as it was given to DOS. */
  onProgramEntry?(path: string, psp: number): void;
  onProgramEnd?(): void;
  /** The machine is as the run left it. */
  onEnd(): void;
}

export const BOOT_STEP = -1;

/** Knows where in the run a replay is. Make it before any other listener of `flow`. */
export class ReplayProgress implements Instrument {
  readonly from: Scope;
  /** Nothing before the boot, and between it and the first step. */
  step: number | undefined;
  /** How many have begun. */
  sessions = 0;
  /** Whether what the guest does now will be undone. */
  isInTrial = false;
  transferArea: TransferArea | undefined;
  readonly #flow: Flow;
  readonly #symbols: Symbols;
  readonly #listener: ProgressListener;
  /** Those that have run an instruction, and not ended. */
  #entered: { process: Process; psp: number; top: number; isResident?: boolean }[] = [];
  #loading: Process | undefined;
  #oracleWork = 0;

  constructor(from: Scope, flow: Flow, symbols: Symbols, listener: ProgressListener) {
    this.from = from;
    this.#flow = flow;
    this.#symbols = symbols;
    this.#listener = listener;
    flow.listeners.push({ onInstruction: () => this.#loading && flow.hasJumped && this.#checkEntry(this.#loading) });
  }

  /** Whether the guest runs for the request, and not for the oracle. */
  get isRunning(): boolean {
    return this.step !== undefined && this.#oracleWork === 0;
  }

  /** A program's first instruction is found by following DOS as it loads the program. */
  get needsFollowing(): boolean {
    return this.isWithin(this.from) || (this.isRunning && this.step !== BOOT_STEP && this.isLoading);
  }

  get isLoading(): boolean {
    return this.#loading !== undefined;
  }

  isWithin(scope: Scope): boolean {
    if (!this.isRunning) return false;
    if (this.step === BOOT_STEP) return scope === "boot";
    return scope !== "program" || this.#entered.length > 0;
  }

  attach(session: Session): Observer {
    const transferArea = (this.transferArea = new TransferArea(session));
    this.sessions++;
    const change = (apply: () => void): void => {
      apply();
      this.#listener.onChange();
    };
    change(() => (this.step = session.kernel ? undefined : BOOT_STEP));
    return {
      onCall: (call) => transferArea.onCall(call),
      onProgramExit: (process, { termination }) => {
        const entered = this.#entered.find((each) => each.process === process);
        if (entered) entered.isResident = termination === "resident";
      },
      onOracleWork: (isWorking, isTrial) => {
        if (isTrial) this.isInTrial = isWorking;
        change(() => (this.#oracleWork += isWorking ? 1 : -1));
      },
      onStep: (index) => change(() => this.#beginStep(session, index)),
      onProgramStart: (process) => {
        transferArea.onProgramStart();
        this.#symbols.forgetEnded();
        change(() => (this.#loading = process));
      },
      onProgramEnd: (process) => change(() => this.#endProgram(process)),
    };
  }

  report(): object {
    this.#listener.onEnd();
    this.step = undefined;
    this.#listener.onChange();
    return {};
  }

  #beginStep({ machine, kernel }: Session, index: number): void {
    this.step = index;
    this.#entered = [];
    this.#symbols.examineResidents(kernel?.listOfLists ? driverSegments(machine.memory, kernel.listOfLists) : []);
  }

  #endProgram(process: Process): void {
    this.#loading = undefined;
    const index = this.#entered.findIndex((each) => each.process === process);
    if (index < 0) return;
    for (const { psp, top, isResident } of this.#entered.splice(index))
      if (!isResident) this.#symbols.noteProgramEnd(psp, top);
    this.#listener.onProgramEnd?.();
  }

  /** A .COM starts at 100h of the segment that has its stack. An .EXE starts above the PSP that DS and ES name. */
  #checkEntry(process: Process): void {
    const { current, previous, machine } = this.#flow;
    if (current.cs === previous.cs && process.exec) return;
    const { ds, es, ss } = machine.registers.all();
    const isCom = current.ip === PSP.bytes && ss === current.cs;
    const psp = isCom ? current.cs : ds;
    const top = machine.memory.word(linear(psp, PSP.memoryTop));
    const isInside = current.linear >= linear(psp, 0) && current.linear < linear(top, 0);
    if (!isCom && !(ds === es && machine.memory.word(linear(psp, 0)) === PSP_SIGNATURE && isInside)) return;
    this.#loading = undefined;
    this.#entered.push({ process, psp, top });
    this.#symbols.noteProgram(process.path, psp);
    this.#listener.onProgramEntry?.(process.path, psp);
  }
}
