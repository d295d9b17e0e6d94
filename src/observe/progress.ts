import { PSP, PSP_SIGNATURE } from "../calls/structures/psp.js";
import type { Scope } from "../contract/debug-options.js";
import type { Machine } from "../machine/machine.js";
import { linear } from "../machine/registers.js";
import type { Instrument, Observer, SessionView } from "../session/events.js";
import type { Process } from "../session/processes.js";

export interface ProgressListener {
  /** `step`, `isRunning` or `isWithin` may have changed. */
  onChange?(): void;
  onStep?(session: SessionView): void;
  /** DOS is about to load a program. */
  onProgramStart?(): void;
  /** At its first instruction. `path` is as it was given to DOS. */
  onProgramEntry?(path: string, psp: number): void;
  /** `freed` has the segments of those that have ended without staying resident. */
  onProgramEnd?(freed: { psp: number; top: number }[]): void;
  /** The machine is as the run left it. A run that was abandoned has no such moment. */
  onEnd?(): void;
}

export const BOOT_STEP = -1;

/** Knows how far a run has got: its step, and whether a program, the shell or the oracle has the machine. */
export class RunProgress implements Instrument {
  readonly from: Scope;
  readonly machine: Machine;
  readonly listeners: ProgressListener[] = [];
  /** What is to be undone after the run. */
  readonly onRelease: (() => void)[] = [];
  session: SessionView | undefined;
  /** There is none before the boot, nor between that and the first step. */
  step: number | undefined;
  /** How many have begun. */
  sessions = 0;
  /** Whether what the guest does now will be undone. */
  isInTrial = false;
  isAbandoned = false;

  /** The programs that have run an instruction, and not ended. */
  #entered: { process: Process; psp: number; top: number; isResident?: boolean }[] = [];
  #loading: Process | undefined;
  #oracleWork = 0;

  constructor(machine: Machine, from: Scope) {
    this.machine = machine;
    this.from = from;
    machine.processor.tracepoints.listeners.push(
      (address) => this.#loading && this.#checkEntry(this.#loading, address),
    );
  }

  /** Whether the guest runs for the request, and not for the oracle. */
  get isRunning(): boolean {
    return this.step !== undefined && this.#oracleWork === 0;
  }

  get isLoading(): boolean {
    return this.#loading !== undefined;
  }

  isWithin(scope: Scope): boolean {
    if (!this.isRunning) return false;
    if (this.step === BOOT_STEP) return scope === "boot";
    return scope !== "program" || this.#entered.length > 0;
  }

  /** Ends a run that has shown all that is wanted. */
  abandon(): void {
    this.isAbandoned = true;
    this.session?.abandon();
  }

  /** Takes all that was set for this run off the machine, however the run has ended. */
  release(): void {
    this.machine.processor.tracepoints.clear();
    for (const action of this.onRelease) action();
  }

  attach(session: SessionView): Observer {
    this.session = session;
    this.sessions++;
    this.step = session.kernel ? undefined : BOOT_STEP;
    if (this.isAbandoned) session.abandon();
    this.#tell();
    return {
      onOracleWork: (isWorking, isTrial) => {
        if (isTrial) this.isInTrial = isWorking;
        this.#oracleWork += isWorking ? 1 : -1;
        this.#tell();
      },
      onStep: (index) => {
        this.step = index;
        this.#entered = [];
        this.#tell((listener) => listener.onStep?.(session));
      },
      onProgramStart: (process) => {
        this.#setLoading(process);
        this.#tell((listener) => listener.onProgramStart?.());
      },
      onProgramExit: (process, { termination }) => {
        const entered = this.#entered.find((each) => each.process === process);
        if (entered) entered.isResident = termination === "resident";
      },
      onProgramEnd: (process) => {
        this.#setLoading(undefined);
        const index = this.#entered.findIndex((each) => each.process === process);
        const ended = index < 0 ? undefined : this.#entered.splice(index);
        this.#tell((listener) => ended && listener.onProgramEnd?.(ended.filter(({ isResident }) => !isResident)));
      },
    };
  }

  report(): object {
    if (!this.isAbandoned) for (const listener of this.listeners) listener.onEnd?.();
    this.step = undefined;
    this.#tell();
    return {};
  }

  #tell(send?: (listener: ProgressListener) => void): void {
    if (send) this.listeners.forEach(send);
    for (const listener of this.listeners) listener.onChange?.();
  }

  /** A program's first instruction is found by looking at each far transfer while DOS loads it. */
  #setLoading(process: Process | undefined): void {
    this.#loading = process;
    this.machine.processor.tracepoints.setEverywhere(this, process !== undefined);
  }

  /** A .COM starts at 100h of the segment that has its stack. An .EXE starts above the PSP that DS and ES name. */
  #checkEntry(process: Process, address: number): void {
    const { registers, memory } = this.machine;
    const { cs, ip, ds, es, ss } = registers.all();
    const isCom = ip === PSP.bytes && ss === cs;
    const psp = isCom ? cs : ds;
    const top = memory.word(linear(psp, PSP.memoryTop));
    const isInside = address >= linear(psp, 0) && address < linear(top, 0);
    const isExe = ds === es && memory.word(linear(psp, 0)) === PSP_SIGNATURE && isInside;
    if ((!isCom && !isExe) || cs === process.exec?.caller.cs) return;
    this.#setLoading(undefined);
    this.#entered.push({ process, psp, top });
    this.#tell((listener) => listener.onProgramEntry?.(process.path, psp));
  }
}
