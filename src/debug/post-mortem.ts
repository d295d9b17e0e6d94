import { DEBUG_DEFAULTS } from "../contract/debug-options.js";
import type { Stop } from "../contract/stop.js";
import type { Outcome, Transcript } from "../contract/transcript.js";
import type { InterruptSource } from "../machine/processor.js";
import { linear } from "../machine/registers.js";
import { showAddress, type Namer } from "../observe/address.js";
import { describeException } from "../session/verdict.js";
import { capture, describeCapture, type TakenStop } from "./capture.js";
import { FirstFault } from "./first-fault.js";
import { isProgramsFault } from "./flow.js";
import type { Branch } from "./history.js";
import { isSameProgram } from "../observe/symbols/modules.js";
import { BOOT_STEP } from "../observe/progress.js";
import { POLL_INSTRUCTIONS, Replay, type Replayable } from "./replay.js";
import { StackBalance } from "./stack-balance.js";
import { StrayCode, isBlank } from "./stray-code.js";

/** A run that went wrong. */
export interface FailedRun extends Pick<Transcript, "outcome" | "steps"> {
  /** The clock, in instructions, when the run ended. */
  end: number;
  /** The program of the request. */
  program?: { path: string; bytes: Uint8Array };
}

/** In instructions: how many are single-stepped in a session, in a row with no INT, and at least before the end. */
const STEPPED = { total: 2_000_000, quiet: 100_000, last: 20_000 };
const COM = { origin: 0x100, end: 0x10000 };

const ENDINGS: Record<Outcome, string> = {
  completed: "the run ended",
  "waiting-for-input": "waiting for a key",
  timeout: "still running at the time limit",
  halted: "halted",
  rebooted: "the machine was restarted",
  crashed: "the processor could not go on",
  "output-limit": "still printing at the output limit",
};

/** Replays a run that went wrong, and gives the first sign of trouble, or else the place where it ended. */
export function examineFailure(run: Replayable, failure: FailedRun): Stop | undefined {
  const first = new Examination(run, failure);
  first.replay();
  if (first.missedAt === undefined) return first.finding();
  // Something went wrong in a stretch that was not single-stepped. Now that its time is known, it can be.
  const second = new Examination(run, failure, first.missedAt);
  second.replay();
  return second.finding();
}

class Examination {
  /** The clock at an exception or in blank memory, if one was seen while the guest ran free. */
  missedAt: number | undefined;
  readonly #run: Replayable;
  readonly #failure: FailedRun;
  /** The step that did not complete, or else the first with an exception. It is `BOOT_STEP` if none began. */
  readonly #step: number;
  readonly #suspectedAt: number | undefined;
  readonly #replay: Replay;
  readonly #faults: FirstFault;
  readonly #strays: StrayCode;
  /** The value of `flow.steps` at which to run free. */
  #quietAt = 0;
  /** Each session has a budget of its own. */
  #budgetEnd = 0;
  #sessions = 0;
  /** The IDT as the step began, and whether it has had another since. A guest that has, such as Windows, keeps its own stacks. */
  #firstTable: number | undefined;
  #hasOwnTable = false;
  #last: TakenStop | undefined;

  constructor(run: Replayable, failure: FailedRun, suspectedAt?: number) {
    this.#run = run;
    this.#failure = failure;
    const { outcome, steps } = failure;
    this.#step = outcome === "completed" ? steps.findIndex(({ exception }) => exception) : steps.length - 1;
    this.#suspectedAt = suspectedAt;
    this.#replay = new Replay(run, this.#step === BOOT_STEP ? "boot" : "program", DEBUG_DEFAULTS.postMortemHistory);
    const { flow, progress } = this.#replay;
    this.#faults = new FirstFault(() => {
      this.#replay.runFree();
      progress.abandon();
    });
    this.#strays = new StrayCode(flow, this.#faults, (vector) => this.#isToBlame(vector));
    progress.listeners.push({
      onChange: () => this.#onChange(),
      onStep: () => ([this.#firstTable, this.#hasOwnTable] = [run.machine.processor.interruptTable, false]),
      onProgramEntry: (path, psp) => this.#noteProgram(path, psp),
      onProgramEnd: () => this.#strays.forgetProgram(),
      onEnd: () => (this.#last = this.#captureEnd()),
    });
    flow.listeners.push(new StackBalance(flow, this.#faults, () => !this.#hasOwnTable), this.#strays, {
      onEnter: ({ source }) => void (source === "software" && (this.#quietAt = flow.steps + STEPPED.quiet)),
      onInstruction: () => this.#runFreeIfDue(),
    });
  }

  replay(): void {
    this.#replay.run({
      onInterrupt: (vector, source) => this.#onUnsteppedInterrupt(vector, source),
      onPoll: () => this.#onPoll(),
    });
  }

  finding(): Stop | undefined {
    const taken = this.#faults.found ?? this.#last;
    return taken && describeCapture(taken);
  }

  /** A DOS that never began a step may have failed in a call that the oracle made. */
  get #isExamining(): boolean {
    const { step, isRunning, sessions, isInTrial } = this.#replay.progress;
    const isIt = this.#step === BOOT_STEP ? sessions > 0 && !isInTrial : isRunning && step === this.#step;
    return isIt && !this.#faults.isCertain && !this.#last;
  }

  /** Whether the end, or the suspected time, may come before the next poll. */
  get #isNear(): boolean {
    const now = this.#run.machine.clock.instructions;
    const isNear = (time: number): boolean =>
      now >= time - POLL_INSTRUCTIONS - STEPPED.last && now <= time + STEPPED.last;
    return isNear(this.#failure.end) || (this.#suspectedAt !== undefined && isNear(this.#suspectedAt));
  }

  /** Compiled code has a clock of its own, so stepping it would make another run. */
  get #isAffordable(): boolean {
    const hasBudget = this.#replay.flow.steps < this.#budgetEnd || this.#replay.progress.isLoading;
    return hasBudget && !this.#run.machine.processor.jit.isOn;
  }

  /** The first run has shown which exception of a step was not dealt with. In a boot, any counts. */
  #isToBlame(vector: number): boolean {
    const { cs, ip } = this.#run.machine.registers;
    return (
      this.#step === BOOT_STEP || this.#failure.steps[this.#step]?.exception === describeException({ vector, cs, ip })
    );
  }

  /** The host may have moved the processor. */
  #onChange(): void {
    const { flow } = this.#replay;
    if (this.#sessions !== this.#replay.progress.sessions) this.#budgetEnd = flow.steps + STEPPED.total;
    this.#sessions = this.#replay.progress.sessions;
    this.#replay.runFree();
    if (!this.#isExamining) return;
    this.#stepIfAffordable();
    if (!this.#replay.progress.isRunning) flow.enterIfAtHandler();
  }

  #stepIfAffordable(): void {
    if (!this.#isAffordable && !this.#isNear) return;
    this.#quietAt = this.#replay.flow.steps + STEPPED.quiet;
    this.#replay.singleStep();
  }

  #noteTable(): void {
    this.#hasOwnTable ||=
      this.#firstTable !== undefined && this.#run.machine.processor.interruptTable !== this.#firstTable;
  }

  #runFreeIfDue(): void {
    this.#noteTable();
    const { flow } = this.#replay;
    if (flow.steps % STEPPED.last !== 0 || (flow.steps < this.#quietAt && this.#isAffordable) || this.#isNear) return;
    flow.history.addGap();
    this.#replay.runFree();
  }

  #onUnsteppedInterrupt(vector: number, source: InterruptSource): void {
    if (!this.#isExamining) return;
    const { machine } = this.#run;
    if (source === "exception" && isProgramsFault(machine, vector) && this.#isToBlame(vector)) this.#noteMissed();
    if (source !== "software") return;
    this.#stepIfAffordable();
    this.#replay.flow.enterUnannounced(vector);
  }

  #onPoll(): void {
    this.#noteTable();
    if (!this.#isExamining || this.#replay.isStepping) return;
    const { memory, registers } = this.#run.machine;
    if (isBlank(memory, registers.linearIp)) this.#noteMissed();
    if (this.#isNear) this.#replay.singleStep();
  }

  #noteMissed(): void {
    if (this.#suspectedAt !== undefined) return;
    this.missedAt ??= this.#run.machine.clock.instructions;
    this.#replay.progress.abandon();
  }

  #noteProgram(path: string, psp: number): void {
    const { program } = this.#failure;
    if (!program?.path.endsWith(".COM") || !isSameProgram(path, program.path)) return this.#strays.forgetProgram();
    const start = linear(psp, COM.origin);
    this.#strays.noteProgram(start, start + program.bytes.length, linear(psp, COM.end));
  }

  #captureEnd(): TakenStop {
    const { flow } = this.#replay;
    const { outcome } = this.#failure;
    const loop = ["timeout", "output-limit"].includes(outcome) ? flow.history.runningLoop() : undefined;
    const where = (name: Namer): string => (loop ? `, in the loop ${showLoop(loop, name)}` : "");
    const isStuck = ["halted", "crashed"].includes(outcome) && this.#replay.isStepping;
    const at = isStuck ? flow.current : flow.here();
    this.#replay.symbols.examine(at.cs);
    return capture(flow, at, "end", (name) => ENDINGS[outcome] + where(name));
  }
}

function showLoop({ from, to }: Branch, name: Namer): string {
  return from.linear === to.linear
    ? `at ${showAddress(to, name)}`
    : `from ${showAddress(to, name)} to ${showAddress(from, name)}`;
}
