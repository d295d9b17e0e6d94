import { LIMITS } from "../contract/limits.js";
import type { Stop } from "../contract/stop.js";
import type { Outcome } from "../contract/transcript.js";
import type { ProcessorException } from "../machine/processor.js";
import { farAddress, hex } from "../support/hex.js";
import type { End } from "./control.js";
import type { Session } from "./session.js";
import type { UnmetWait } from "./keyboard/script.js";
import { PATIENCE_MS } from "./keyboard/waiting.js";

/** How a run that did not complete ended. `what` says where, and `advice` what to try. */
export interface Verdict {
  outcome: Outcome;
  what: string;
  advice: string;
  blamesException?: boolean;
  /** Set if a `waitFor` was never met, to whether the commands ended all the same. */
  unmetWait?: { hasEnded: boolean };
}

export interface Ending {
  end: End;
  limitMs: number;
  /** The exception before it, if any. */
  exception?: string;
  /** Of `input`. */
  keysLeft?: number;
}

const EXCEPTIONS: Record<number, string> = {
  0: "divide error",
  4: "overflow",
  5: "bound range exceeded",
  6: "invalid opcode",
  7: "no coprocessor",
  12: "stack fault",
  13: "general protection fault",
};

const CHECK_THE_CODE = "Check the program's jumps, its stack and its switch to protected mode.";

export function verdictOf(session: Session, ending: Ending): Verdict {
  const { exception, keysLeft = 0 } = ending;
  const [outcome, place, advice] = describe(session, ending);
  const what = keysLeft > 0 ? `${place}, with ${keysLeft} ${keysLeft === 1 ? "key" : "keys"} of "input" left` : place;
  if (!exception || outcome === "waiting-for-input") return { outcome, what, advice };
  return {
    outcome,
    what: `${what}, after this exception: ${exception}`,
    advice: "Look at that instruction first.",
    blamesException: true,
  };
}

/** For a run that never got past a `waitFor`. `ending` is how it ended, unless its commands came to their end. */
export function withUnmetWait({ machine }: Session, { text, number, total }: UnmetWait, ending?: Verdict): Verdict {
  const which = `waitFor ${JSON.stringify(text)}${total > 1 ? ` (${number} of ${total})` : ""}`;
  const fact = `The ${which} of "input" was never met`;
  const unmetWait = { hasEnded: !ending };
  const advice = machine.display.isGraphical
    ? 'The screen is in a graphics mode, which has no text to wait for: see "screenshot", and use "wait".'
    : `See "screen" for what is there${ending?.outcome === "timeout" ? ', or raise "timeLimitMs" (--time-limit)' : ""}.`;
  if (!ending) return { outcome: "timeout", what: `${fact}: the commands ended first`, advice, unmetWait };
  const isCutOff = !ending.blamesException && ["timeout", "waiting-for-input"].includes(ending.outcome);
  return { ...ending, what: `${fact}. ${ending.what}`, ...(isCutOff && { advice }), unmetWait };
}

/** The transcript's `detail`. A post-mortem may have found that an exception was not where the trouble began. */
export function detailOf({ what, advice, blamesException }: Verdict, postMortem?: Stop): string {
  if (!blamesException || !postMortem || postMortem.kind === "exception") return `${what}. ${advice}`;
  return postMortem.kind === "end"
    ? `${what}. The post-mortem has the place where the run ended.`
    : `${what}. Look at ${postMortem.address} first, where the post-mortem has the first sign of trouble.`;
}

export function describeException(exception: ProcessorException | undefined): string | undefined {
  if (!exception) return undefined;
  return `${exceptionName(exception.vector)} at ${farAddress(exception)}`;
}

export function exceptionName(vector: number): string {
  return `${EXCEPTIONS[vector] ?? "processor exception"} (INT ${hex(vector, 2)}h)`;
}

function describe(session: Session, { end, limitMs, keysLeft = 0 }: Ending): [Outcome, string, string] {
  const { machine, calls, waiting, idle } = session;
  const { reader } = waiting;
  const inside = calls.current;
  const within = inside ? `, in INT 21h AH=${hex(inside.service, 2)}h called from ${farAddress(inside.caller)}` : "";
  const where = `at CS:IP ${farAddress(machine.registers.all())}${within}`;
  const reading = reader
    ? `in INT ${hex(reader.vector, 2)}h AH=${hex(reader.service, 2)}h, called from CS:IP ${farAddress(reader.caller)}`
    : where;
  const giveKeys = 'Give it keys with "input" (--input).';
  const isPolling = waiting.pollingMs >= Math.min(PATIENCE_MS, limitMs / 2);
  const isQuiet = end === "time" && waiting.quietMs >= Math.min(PATIENCE_MS, limitMs / 2);

  if (idle.pollsSerial && (end === "blocked" ? idle.readsSerial : isQuiet && !isPolling)) {
    const advice = 'Give it more with "serialInput" (--serial-input).';
    return ["waiting-for-input", `The guest is waiting for a byte on COM1, ${where}`, advice];
  }
  if (isQuiet && idle.ownsKeyboard && idle.isIdle && keysLeft === 0 && !isPolling) {
    const what = `The guest takes keys from the keyboard controller itself, and was idle at the time limit, ${where}`;
    return ["waiting-for-input", what, giveKeys];
  }
  if (end === "blocked") return ["waiting-for-input", `The guest is waiting for a key ${reading}`, giveKeys];
  if (end === "polling" || (end === "time" && isPolling && keysLeft === 0)) {
    const advice = `${giveKeys} If it only looks for a key while it works, raise "timeLimitMs" (--time-limit).`;
    const what = `The guest was still polling the keyboard at the time limit, ${reading}`;
    return ["waiting-for-input", what, end === "time" ? advice : giveKeys];
  }
  switch (end) {
    case "halted":
      return ["halted", `The processor halted with interrupts off ${where}`, "End a program with INT 21h AH=4Ch."];
    case "reset":
      return [
        "rebooted",
        `The guest restarted the machine ${where}`,
        "A run ends there: ask the rest in another call.",
      ];
    case "no-boot":
      return [
        "halted",
        `The guest gave up booting with INT 18h, ${where}`,
        "Check the boot sector and the system files.",
      ];
    case "triple-fault":
      return ["crashed", `The processor shut down on a fault that it could not deliver, ${where}`, CHECK_THE_CODE];
    case "no-memory":
      return ["crashed", `The guest jumped to where there is no memory, ${where}`, CHECK_THE_CODE];
    case "trap":
      return [
        "crashed",
        `The emulator does not implement what the guest did, ${where}`,
        "This may be no fault of the guest: see the caveats, and try it in QEMU.",
      ];
    case "output-limit": {
      const what = `The output reached its limit of ${LIMITS.outputBytes} bytes ${where}`;
      return ["output-limit", what, 'Print less, or redirect it to a file and use "collect".'];
    }
    default: {
      const what = `The guest was still running after ${limitMs} emulated ms, ${where}`;
      if (keysLeft > 0) return ["timeout", what, "It has stopped taking keys. Look for an endless loop."];
      return ["timeout", what, 'Look for an endless loop, or raise "timeLimitMs" (--time-limit).'];
    }
  }
}
