import type { Caveat } from "./transcript.js";

/**
 * The gaps of the emulated PC, by the code of their caveat. With `varies`, real PCs differ from each other, and the
 * answer is that of one of them. With `wrong`, no PC need give the answer, so it must not be kept as DOS's own.
 */
export const GAP_KINDS = {
  "undefined-flags": "varies",
  "x87-precision": "varies",
  dma: "varies",
  "keyboard-command": "varies",
  "rtc-mode": "varies",

  unimplemented: "wrong",

  "fast-timer": "wrong",
  "pic-mode": "wrong",
  "port-limit": "wrong",
  "floppy-controller": "wrong",
  "floppy-cylinder": "wrong",
  "disk-controller": "wrong",
  "ide-command": "wrong",
} as const satisfies Record<string, "varies" | "wrong">;

/** A table of messages has this type, so that it can name no gap whose kind is not given above. */
export type GapMessages = Partial<Record<keyof typeof GAP_KINDS, string>>;

/** Whether the answer may be one that no PC gives. That is never so for a caveat about the request or the debugger. */
export function makesAnswerWrong({ code }: Pick<Caveat, "code">): boolean {
  return (GAP_KINDS as Record<string, string>)[code] === "wrong";
}
