import type { DosFile } from "../contract/block.js";
import type { Effects } from "../contract/effects.js";
import type { Call } from "./call-stack.js";
import type { Guest } from "./guest.js";
import type { Output } from "./output.js";
import type { Processes, ProcessObserver } from "./processes.js";
import type { Reply } from "./reply.js";

/** What an instrument gets of a session. */
export interface SessionView extends Guest {
  readonly processes: Processes;
  readonly output: Output;
  /**
   * Ends the run as `abandoned`, for an instrument that has seen enough. It may be called at any time, also between
   * instructions. The session runs no further, and the launcher goes straight on to the instruments' reports.
   */
  abandon(): void;
}

/** Reads a session's stream of events. It only reads the guest, so the guest cannot tell. */
export interface Observer extends ProcessObserver {
  /** Runs before the handler of INT 21h does. To see the result, add to `call.onReturn`. */
  onCall?(call: Call): void;
  /** Runs before a byte of output is drawn. */
  onPrint?(byte: number): void;
  /** Runs at the entry of the BIOS's own video service, after `onPrint`. */
  onVideoCall?(): void;
  /** Runs before the line of `steps[index]` is acted on. */
  onStep?(index: number): void;
  /**
   * Brackets the time that the guest runs for the oracle: its DOS calls, the typing of a line, a trial that is undone.
   * No call is announced meanwhile. After a trial the machine has been restored, and has lost its breakpoints.
   */
  onOracleWork?(isWorking: boolean, isTrial?: boolean): void;
}

export interface FlushedRun {
  outcome: Reply["outcome"];
  /** The files that the request put on the boot disk. */
  given: DosFile[];
  prompts?: Effects["prompts"];
}

/** What a request has asked to see of a run, such as its trace. It outlives the run's sessions. */
export interface Instrument {
  /** The earliest code that it needs to see. What lies between there and the program is run again, not restored. */
  readonly from: "boot" | "shell" | "program";
  /** Is called for each session in turn. The last may start from a restored snapshot of the one before. */
  attach(session: SessionView): Observer;
  /** Gives its part of the transcript. Caveats are added to the others. */
  report(): Partial<Reply>;
  /** Gives a further part, after DOS has written what it held in its buffers. It cannot if the run did not complete. */
  reportFlushed?(run: FlushedRun): Partial<Reply>;
}
