import type { Machine } from "../../machine/machine.js";
import { decodeOutput } from "../../support/text.js";
import type { Input } from "../keyboard/input.js";
import type { DosCalls } from "../setup/dos-calls.js";
import type { Control, End } from "../control.js";
import type { Session } from "../session.js";
import { describeException, verdictOf, type Verdict } from "../verdict.js";

export const BOOT_LIMIT_MS = 60_000;
export const SILENCE_MS = 10_000;
/** No kernel waits this long for F5 or F8, so a boot that still polls has finished. */
export const MAX_POLLING_MS = 5000;

export const CHECK_THE_BOOT = "See bootOutput, and check the kernel, the drivers, CONFIG.SYS and AUTOEXEC.BAT.";
export const LAUNCH_WITHOUT_SHELL =
  'A kernel with no shell, or that cannot write files yet, is asked with "launch" (--launch): "as-shell" or "direct".';

export const ANSWER_THE_BOOT = 'If it asks a question, answer that with "bootInput" (--boot-input).';
const NO_BOOT_KEYS =
  'Older kernels have no F5 and F8, and SWITCHES=/N turns them off. FreeDOS images have that line: give another "configSys".';

/** DOS never got as far as the first step. That is its answer, not an error of the oracle. */
export interface BootFailure {
  isBootFailure: true;
  verdict: Verdict;
  bootOutput: string;
}

export function isBootFailure(result: unknown): result is BootFailure {
  return (result as BootFailure | undefined)?.isBootFailure === true;
}

export function failedBoot(verdict: Verdict, bootOutput = ""): BootFailure {
  return { isBootFailure: true, verdict, bootOutput };
}

export function noBootSector(): BootFailure {
  const what = "The BIOS found no boot sector on the disk";
  return failedBoot({ outcome: "halted", what, advice: "Use a disk that boots DOS." });
}

/** `problem` is a sentence that says how far the boot did not get. */
export function bootFailure(
  session: Session,
  { end, limitMs }: { end: End; limitMs: number },
  problem: string,
  advice: string,
): BootFailure {
  const exception = describeException(session.machine.processor.takeException());
  const { outcome, what } = verdictOf(session, { end, limitMs: Math.round(limitMs), exception });
  return failedBoot({ outcome, what: `${problem} ${what}`, advice }, decodeOutput(session.output.bytes()));
}

/** A DOS that has not come back from one of the oracle's own calls at its prompt has failed to boot. */
export function setupFailure({ session, fault }: DosCalls, bootOutput: string): BootFailure | undefined {
  const advice = `Check the kernel and the drivers. ${LAUNCH_WITHOUT_SHELL}`;
  return fault && { ...bootFailure(session, fault, fault.message, advice), bootOutput };
}

export function noteUnusedKeys({ processor }: Machine, { keysLeft, hasBootKey }: Input): void {
  const unused = `The boot did not ask for the last ${keysLeft === 1 ? "key" : `${keysLeft} keys`} of "bootInput".`;
  const message = hasBootKey ? `${unused} ${NO_BOOT_KEYS}` : unused;
  if (keysLeft > 0) processor.noteCaveat({ code: "boot-input-unused", message });
}

/** Ends as `time` also when the guest has neither printed, read a disk nor looked at the keyboard for `silenceMs`. */
export function runWhileActive(session: Session, deadline: number, silenceMs: number, control: Control): End {
  for (;;) {
    const end = session.run(Math.min(deadline, session.lastActivity + silenceMs), control);
    const { now } = session.machine.clock;
    if (end !== "time" || now >= deadline || now >= session.lastActivity + silenceMs) return end;
  }
}

/** Runs a boot that fails if it falls silent. Like any run, it gets its keys before it ends as `time`. */
export function runBoot(session: Session, deadline: number, control: Control & { keySource: Input }): End {
  let end = runWhileActive(session, deadline, SILENCE_MS, control);
  while (end === "time" && control.keySource.continuesPastLimit(SILENCE_MS)) {
    session.lastActivity = session.machine.clock.now;
    end = runWhileActive(session, Math.max(deadline, session.lastActivity + SILENCE_MS), SILENCE_MS, control);
  }
  return end;
}
