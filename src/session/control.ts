import type { Machine } from "../machine/machine.js";
import type { Call } from "./call-stack.js";
import type { Typist } from "./keyboard/waiting.js";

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
  /** Gives the reason to stop before the handler gets this call. Asked of INT 16h too, outside DOS. */
  stopBefore?(call: Call): End | undefined;
  /** Gives the reason to stop at this breakpoint. */
  stopAt?(address: number): End | undefined;
  /** Further vectors at whose handlers `stopAt` is to be asked. */
  vectors?: readonly number[];
  /** Told of each call of INT 21h that goes ahead. */
  onCall?(call: Call): void;
  /** With none, a read of the keyboard ends the run as `blocked`. */
  typist?: Typist;
  /** Takes each printed byte, which then reaches neither the output nor the screen. */
  swallow?(byte: number): void;
  /** Before a byte of output reaches the screen: gives its origin, which the output keeps beside it. */
  originOf?(byte: number, call: Call): number;
  /** Whether the guest runs for the oracle, and not for the request. */
  isOracleWork?: boolean;
}
