import type { GateOptions } from "../gate/gate.js";

export interface LoopOptions extends Omit<GateOptions, "base" | "passedBefore"> {
  /** The agent's program and its arguments. */
  agent: string[];
  /** The text of the one task. Default: to make the gate pass. */
  task?: string;
  /** A folder of task files, in place of `task`. */
  tasks?: string;
  /** The folder of a suite that grades the result. */
  heldOut?: string;
  /** For each task. */
  maxAttempts?: number;
  /** A Git revision, which is remembered. Default: the base of the loop that is resumed, or else the remembered one. */
  base?: string;
  /** Once the tasks are done, fuzz for this long and make each finding a task, until a round finds none. */
  fuzzSeconds?: number;
  /** Once the tasks are done, explore for this long and make each group of new cases that fail a task, until none fails. */
  exploreSeconds?: number;
  /** Forget where an earlier loop was. */
  restart?: boolean;
  onMessage?: (message: string) => void;
}
