import type { Machine } from "../machine/machine.js";
import type { Call } from "./call-stack.js";
import type { KeySource } from "./keyboard/waiting.js";

/** Why a session is not running. */
export type End =
  | Exclude<ReturnType<Machine["run"]>, "paused">
  | "prompt"
  | "exited"
  | "echoed"
  | "call"
  | "returned"
  | "blocked"
  | "polling"
  | "output-limit"
  | "abandoned";

/** How one `run` is steered. */
export interface Control {
  /** Gives the reason to stop before the handler gets this call. It is asked of INT 16h too, outside DOS. */
  stopBefore?(call: Call): End | undefined;
  /** Gives the reason to stop at this breakpoint. */
  stopAt?(address: number): End | undefined;
  /** `stopAt` is also asked at the handlers of these vectors. */
  vectors?: readonly number[];
  /** Is told of each call of INT 21h that goes ahead. */
  onCall?(call: Call): void;
  /** With none, a read of the keyboard ends the run as `blocked`. */
  keySource?: KeySource;
  /** Takes each printed byte, which then reaches neither the output nor the screen. */
  intercept?(byte: number): void;
  /** Gives the origin of a byte that is about to reach the screen. The output keeps that beside it. */
  originOf?(byte: number, call: Call): number;
  /** Whether the guest runs for the oracle, and not for the request. */
  isOracleWork?: boolean;
}
