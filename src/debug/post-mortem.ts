import { DEBUG_DEFAULTS } from "../contract/debug-options.js";
import type { Stop } from "../contract/stop.js";
import type { Outcome } from "../contract/transcript.js";
import type { InterruptSource } from "../machine/processor.js";
import { linear } from "../machine/registers.js";
import { showAddress, type Namer } from "./address.js";
import { capture, describeCapture, type TakenStop } from "./capture.js";
import { FirstSign } from "./first-sign.js";
import { isProgramsFault } from "./flow.js";
import { Follower, POLL_INSTRUCTIONS } from "./follower.js";
import type { Branch } from "./history.js";
import { isSameProgram } from "./modules.js";
import { Symbols } from "./placement.js";
import { BOOT_STEP, ReplayProgress } from "./progress.js";
import { EnoughSeen, replayUntilSeen, type Replayable } from "./replay.js";
import { StackBalance } from "./stack-balance.js";
import { StrayCode, isBlank } from "./stray-code.js";

/** A run that went wrong. */
export interface FailedRun {
  outcome: Outcome;
  /** The step that did not complete, or else the first with an exception. `BOOT_STEP` if none began. */
  step: number;
  /** The clock, in instructions, when the run ended. */
  end: number;
  /** The program of the request. */
  program?: { path: string; bytes: Uint8Array };
}

/** In instructions: how many are followed in a session, in a row with no INT, and at least before the end. */
const FOLLOWED = { total: 2_000_000, quiet: 100_000, last: 20_000 };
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
  // Something went wrong in a stretch that was not followed. Now that its time is known, it can be.
  const second = new Examination(run, failure, first.missedAt);
  second.replay();
  return second.finding();
}

class Examination {
  /** The clock at an exception or in blank memory, if one was seen while the guest coasted. */
  missedAt: number | undefined;
  readonly #run: Replayable;
  readonly #failure: FailedRun;
  readonly #suspectedAt: number | undefined;
  readonly #symbols: Symbols;
  readonly #follower: Follower;
  readonly #progress: ReplayProgress;
  readonly #signs: FirstSign;
  readonly #strays: StrayCode;
  /** The value of `flow.steps` at which to coast. */
  #quietAt = 0;
  /** Each session has a budget of its own. */
  #budgetEnd = 0;
  #sessions = 0;
  #last: TakenStop | undefined;

  constructor(run: Replayable, failure: FailedRun, suspectedAt?: number) {
    this.#run = run;
    this.#failure = failure;
    this.#suspectedAt = suspectedAt;
    this.#symbols = new Symbols(run.machine.memory, run.modules);
    this.#follower = new Follower(run.machine, this.#symbols, DEBUG_DEFAULTS.postMortemHistory, {
      onInterrupt: (vector, source) => this.#onCoastingInterrupt(vector, source),
      onPoll: () => this.#onPoll(),
    });
    const { flow } = this.#follower;
    this.#signs = new FirstSign(() => this.#follower.coast());
    this.#strays = new StrayCode(flow, this.#signs, failure.outcome === "completed");
    this.#progress = new ReplayProgress(failure.step === BOOT_STEP ? "boot" : "program", flow, this.#symbols, {
      onChange: () => this.#onChange(),
      onProgramEntry: (path, psp) => this.#noteProgram(path, psp),
      onProgramEnd: () => {
        flow.frames.dropEnded();
        this.#strays.forgetProgram();
      },
      onEnd: () => (this.#last = this.#captureEnd()),
    });
    flow.listeners.push(new StackBalance(flow, this.#signs), this.#strays, {
      onEnter: ({ source }) => void (source === "software" && (this.#quietAt = flow.steps + FOLLOWED.quiet)),
      onInstruction: () => this.#coastIfDue(),
    });
  }

  replay(): void {
    this.#follower.during(() => replayUntilSeen(this.#run, this.#progress));
  }

  finding(): Stop | undefined {
    const taken = this.#signs.found ?? this.#last;
    return taken && describeCapture(taken);
  }

  /** A DOS that never began a step may have failed in a call that the oracle made. */
  get #isLooking(): boolean {
    const { step, isRunning, sessions, isInTrial } = this.#progress;
    const isIt =
      this.#failure.step === BOOT_STEP ? sessions > 0 && !isInTrial : isRunning && step === this.#failure.step;
    return isIt && !this.#signs.isCertain && !this.#last;
  }

  /** Whether the end, or the suspected time, may come before the next poll. */
  get #isNear(): boolean {
    const now = this.#run.machine.clock.instructions;
    const isNear = (time: number): boolean =>
      now >= time - POLL_INSTRUCTIONS - FOLLOWED.last && now <= time + FOLLOWED.last;
    return isNear(this.#failure.end) || (this.#suspectedAt !== undefined && isNear(this.#suspectedAt));
  }

  /** Compiled code has a clock of its own, so following it would make another run. */
  get #isAffordable(): boolean {
    const hasBudget = this.#follower.flow.steps < this.#budgetEnd || this.#progress.isLoading;
    return hasBudget && !this.#run.machine.processor.jit.isOn;
  }

  /** The host may have moved the processor. */
  #onChange(): void {
    const { flow } = this.#follower;
    if (this.#sessions !== this.#progress.sessions) this.#budgetEnd = flow.steps + FOLLOWED.total;
    this.#sessions = this.#progress.sessions;
    this.#follower.coast();
    if (!this.#isLooking) return;
    this.#followIfAffordable();
    if (!this.#progress.isRunning) flow.enterIfAtHandler();
  }

  #followIfAffordable(): void {
    if (!this.#isAffordable && !this.#isNear) return;
    this.#quietAt = this.#follower.flow.steps + FOLLOWED.quiet;
    this.#follower.follow();
  }

  #coastIfDue(): void {
    const { flow } = this.#follower;
    if (flow.steps % FOLLOWED.last !== 0 || (flow.steps < this.#quietAt && this.#isAffordable) || this.#isNear) return;
    flow.history.addGap();
    this.#follower.coast();
  }

  #onCoastingInterrupt(vector: number, source: InterruptSource): void {
    if (!this.#isLooking) return;
    const { machine } = this.#run;
    if (source === "exception" && isProgramsFault(machine, vector)) this.#noteMissed();
    if (source !== "software") return;
    this.#followIfAffordable();
    this.#follower.flow.enterUnannounced(vector);
  }

  #onPoll(): void {
    if (this.#signs.isCertain || this.missedAt !== undefined) throw new EnoughSeen();
    if (!this.#isLooking || this.#follower.isFollowing) return;
    const { memory, registers } = this.#run.machine;
    if (isBlank(memory, registers.linearIp)) this.#noteMissed();
    if (this.#isNear) this.#follower.follow();
  }

  #noteMissed(): void {
    if (this.#suspectedAt === undefined) this.missedAt ??= this.#run.machine.clock.instructions;
  }

  #noteProgram(path: string, psp: number): void {
    const { program } = this.#failure;
    if (!program?.path.endsWith(".COM") || !isSameProgram(path, program.path)) return this.#strays.forgetProgram();
    const start = linear(psp, COM.origin);
    this.#strays.noteProgram(start, start + program.bytes.length, linear(psp, COM.end));
  }

  #captureEnd(): TakenStop {
    const { flow } = this.#follower;
    const { outcome } = this.#failure;
    const loop = ["timeout", "output-limit"].includes(outcome) ? flow.history.runningLoop() : undefined;
    const where = (name: Namer): string => (loop ? `, in the loop ${showLoop(loop, name)}` : "");
    const isStuck = ["halted", "crashed"].includes(outcome) && this.#follower.isFollowing;
    const at = isStuck ? flow.current : flow.here();
    this.#symbols.examine(at.cs);
    return capture(flow, at, "end", (name) => ENDINGS[outcome] + where(name));
  }
}

function showLoop({ from, to }: Branch, name: Namer): string {
  return from.linear === to.linear
    ? `at ${showAddress(to, name)}`
    : `from ${showAddress(to, name)} to ${showAddress(from, name)}`;
}
