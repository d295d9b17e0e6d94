import { cutShort } from "../../../support/cut-short.js";
import { decodeOutput } from "../../../support/text.js";
import { DOS, isExec } from "../../call-stack.js";
import { isDos1, type KernelFacts } from "../../kernel-facts.js";
import type { Printed } from "../../output.js";
import { Session } from "../../session.js";
import { learnKernel } from "../../setup/learn-kernel.js";
import { SILENCE_MS } from "../booting.js";
import { TimeLimit } from "../time-limit.js";
import { CommandLine, NO_PROMPT } from "./command-line.js";
import type { Prompting } from "./facts.js";
import { siteOf } from "./prompt.js";

export interface Trial extends Prompting {
  kernel: KernelFacts;
}

/** What came of a trial that found no prompt. */
export interface Refusal {
  said: string;
  isBack: boolean;
}

const MARK = "4711";
const REM = "REM";
const SHOWN_REPLY_CHARACTERS = 200;
/** A question that is asked until it has an answer, such as "Are you sure (Y/N)?", also comes back after any line. */
const QUESTION = /\w+ \w+ .*[?:)\]]$/;

export function isPrompt(tried: Trial | Refusal | undefined): tried is Trial {
  return tried !== undefined && "site" in tried;
}

export function describeRefusal({ said, isBack }: Refusal): string {
  const printed = said === "" ? "nothing" : JSON.stringify(cutShort(said, SHOWN_REPLY_CHARACTERS));
  const typed = `To try its read as a prompt, "ECHO ${MARK}" was typed. It printed ${printed}`;
  return isBack ? `${typed}, where a shell prints "${MARK}".` : `${typed}, and did not come back to that read.`;
}

/**
 * Takes the read that is waiting to be the shell's, and tries that. Each trial is undone, since what DR DOS's shell prints
 * for some errors depends on the commands that came before.
 */
export function tryAsPrompt(booting: Session, deadline: number): Trial | Refusal | undefined {
  const { machine, waiting, calls, processes } = booting;
  const { reader } = waiting;
  if (!reader) return undefined;
  const site = siteOf(machine, reader);
  const isFirstProgram = processes.open.length <= 1;
  // A handler of critical errors asks from inside the call that failed.
  const isInsideCall = calls.open.some((call) => call.vector === DOS && !isExec(call) && call.stack !== reader.stack);
  const echo = (idleLine: string): Trial | Refusal =>
    booting.withRollback(() => {
      const session = new Session(machine);
      for (const call of calls.open) if (!isExec(call)) session.calls.push({ ...call, onReturn: [] });
      const limit = new TimeLimit(session, Math.max(deadline - machine.clock.now, SILENCE_MS));
      const shell = new CommandLine(session, { site, prompt: NO_PROMPT, idleLine }, limit);
      const isBack = shell.enter(`ECHO ${MARK}`) === "prompt";
      const [output, prompt] = [session.output.cut(0), shell.prompt];
      const refusal = { said: textOf(output, prompt), isBack };
      if (!isBack || refusal.said === "") return refusal;
      const hasEcho = textOf(output) === MARK;
      // A shell that has no ECHO is known by coming back after an empty line too.
      const isPlainShell = idleLine === "" && isFirstProgram && !isInsideCall && !QUESTION.test(textOf(prompt));
      const kernel = learnKernel(session);
      if (!hasEcho && !isPlainShell && !(isDos1(kernel) && textOf(output) !== "")) return refusal;
      const needsCaller = output.origins.some((origin) => origin === prompt.origins[0]);
      return { kernel, prompt, idleLine, site: { ...site, needsCaller } };
    });

  const withRem = echo(REM);
  // What a shell says to a REM that it does not know would pass for the first lines of its prompt.
  if (isPrompt(withRem) ? !textOf(withRem.prompt).includes("\n") : !withRem.isBack) return withRem;
  const withNothing = echo("");
  if (!isPrompt(withRem) || !isPrompt(withNothing)) return isPrompt(withNothing) ? withNothing : withRem;
  return textOf(withNothing.prompt).length < textOf(withRem.prompt).length ? withNothing : withRem;
}

function textOf(...parts: Printed[]): string {
  return decodeOutput(Buffer.concat(parts.map(({ bytes }) => bytes))).trim();
}
