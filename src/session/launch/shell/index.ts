import { OracleError } from "../../../contract/errors.js";
import type { CheckedRequest } from "../../../contract/request.js";
import { decodeOutput } from "../../../support/text.js";
import { Input } from "../../keyboard/input.js";
import { DosCalls } from "../../setup/dos-calls.js";
import { sendSerialInput } from "../serial-input.js";
import { runSteps } from "../steps.js";
import { TimeLimit } from "../time-limit.js";
import { rewindClock } from "../../setup/clock.js";
import { isBootFailure, setupFailure, type BootFailure } from "../booting.js";
import type { LaunchContext, Run } from "../launcher.js";
import { CommandLine } from "./command-line.js";
import { createFiles } from "./create-files.js";
import { sessionAtPrompt, type ShellFacts } from "./facts.js";
import { READ_LINE } from "./prompt.js";
import { startOf } from "./start.js";

const FLUSH = 0x0d00;

/** Types each line at the shell's own prompt. */
export function launchAtShell(context: LaunchContext): Run | BootFailure {
  const { machine, request, instruments } = context;
  const start = startOf(context);
  if (isBootFailure(start)) return start;
  const { facts, at, program } = start;
  refuseTabs(facts, request.lines);
  const session = sessionAtPrompt(machine, facts, instruments);
  const dos = new DosCalls(session);
  if (program) createFiles(dos, facts, [program], at === "exec" ? "open" : "create");
  const failure = setupFailure(dos, facts.bootOutput);
  if (failure) return failure;
  rewindClock(machine, facts.clock);
  sendSerialInput(machine, request);

  const limit = new TimeLimit(session, request.timeLimitMs, new Input(session, request.input));
  const shell = new CommandLine(session, facts, limit);
  const prompts = { first: decodeOutput(facts.prompt.bytes), afterSteps: new Array<string>() };
  const steps = runSteps(session, limit, request.lines, (line, index) => {
    const typed = at === "exec" ? "echoed" : shell.type(line);
    if (index === 0) rewindClock(machine, facts.clock);
    else limit.extend(facts.lineMs);
    const end = typed === "echoed" ? shell.finish() : typed;
    if (end === "prompt" && isForShell(request, index)) prompts.afterSteps.push(decodeOutput(shell.prompt.bytes));
    return end;
  });
  const flush = (): void => void dos.call({ ax: FLUSH });
  return { ...steps, machine, output: session.output.bytes(), bootOutput: facts.bootOutput, prompts, flush };
}

/** A program's answer is the same with any shell or none, so the prompt that follows it is no part of that. */
function isForShell({ program, lines }: CheckedRequest, index: number): boolean {
  return !program || index < lines.length - 1 || program.path.endsWith(".BAT");
}

/** A shell with a line editor of its own, as FreeDOS's has, would complete a file name instead. */
function refuseTabs({ site }: ShellFacts, lines: string[]): void {
  const line = site.service === READ_LINE ? undefined : lines.find((text) => text.includes("\t"));
  if (line === undefined) return;
  const message = `${JSON.stringify(line)} has a tab, which this shell takes as a key. Use a space, or a batch file.`;
  throw new OracleError("invalid-request", message);
}
