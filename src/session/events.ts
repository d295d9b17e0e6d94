import type { Call } from "./call-stack.js";
import type { Exit, Process } from "./processes.js";
import type { Reply } from "./reply.js";
import type { Session } from "./session.js";

/** Reads a session's stream of events. It only reads the guest, so the guest cannot tell. */
export interface Observer {
  /** The interrupts that `onCall` is told of. Default: INT 21h. */
  readonly vectors?: readonly number[];
  /** Before the handler runs. To see the result, add to `call.onReturn`. */
  onCall?(call: Call): void;
  /** At every breakpoint of real-mode code, whoever set it. A place where a run stopped is announced again. */
  onArrival?(address: number): void;
  /** Before the line of `steps[index]` is acted on. */
  onStep?(index: number): void;
  /** Before DOS gets the EXEC, or with no shell, before the program's first instruction. */
  onProgramStart?(process: Process): void;
  /** Before DOS gets the call with which a program asks to end. */
  onProgramExit?(process: Process, exit: Exit): void;
  /** When its parent has control again, however it ended, and also if it could not be loaded. */
  onProgramEnd?(process: Process): void;
  /**
   * Brackets the time that the guest runs for the oracle: its DOS calls, the typing of a line, a trial that is undone.
   * No call is announced meanwhile. After a trial the machine has been restored, and has lost its breakpoints.
   */
  onOracleWork?(isWorking: boolean, isTrial?: boolean): void;
}

/** What a request has asked to see of a run, such as its trace. It outlives the run's sessions. */
export interface Instrument {
  /** The earliest code that it needs to see. What lies between there and the program is run again, not restored. */
  readonly from: "boot" | "shell" | "program";
  /** Called for each session in turn. The last may start from a restored snapshot of the one before. */
  attach(session: Session): Observer;
  /** Its part of the transcript. Caveats are added to the others. */
  report(): Partial<Reply>;
}
