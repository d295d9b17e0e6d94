import { OracleError } from "../../../contract/errors.js";
import type { CheckedRequest } from "../../../contract/request.js";
import { decodeOutput } from "../../../support/text.js";
import type { End } from "../../control.js";
import { Input } from "../../keyboard/input.js";
import { splitTexts } from "../../keyboard/keys.js";
import type { SessionState } from "../../session.js";
import { DosCalls } from "../../setup/dos-calls.js";
import { sendSerialInput } from "../serial-input.js";
import { runSteps, type StepProgress } from "../steps.js";
import { TimeLimit, type TimeLimitState } from "../time-limit.js";
import { rewindClock } from "../../setup/clock.js";
import { isBootFailure, setupFailure, type BootFailure } from "../booting.js";
import type { LaunchContext, Run } from "../launcher.js";
import { CommandLine, type CommandLineState } from "./command-line.js";
import { createFiles } from "./create-files.js";
import { sessionAtPrompt, type ShellFacts } from "./facts.js";
import { READ_LINE } from "./prompt.js";
import { startOf, type Start } from "./start.js";

const FLUSH = 0x0d00;

/** All that the host knows of a run at a bookmark of its script. */
interface RunState {
  facts: ShellFacts;
  session: SessionState;
  limit: TimeLimitState;
  shell: CommandLineState;
  progress: StepProgress;
  prompts: NonNullable<Run["prompts"]>;
}

/** Types each line at the shell's own prompt. */
export function launchAtShell(context: LaunchContext): Run | BootFailure {
  const { machine, request, instruments, bookmarks } = context;
  const actions = splitTexts(request.input);
  const saved = bookmarks?.restore(actions) as RunState | undefined;
  const start: Start | BootFailure = saved ? { facts: saved.facts, at: "prompt" } : startOf(context);
  if (isBootFailure(start)) return start;
  const { facts, at, program } = start;
  refuseTabs(facts, request.lines);
  const session = sessionAtPrompt(machine, facts, instruments);
  const dos = new DosCalls(session);
  if (!saved) {
    if (program) createFiles(dos, facts, [program], at === "exec" ? "open" : "create");
    const failure = setupFailure(dos, facts.bootOutput);
    if (failure) return failure;
    rewindClock(machine, facts.clock);
    sendSerialInput(machine, request);
  }

  const progress = saved?.progress ?? { steps: [] };
  const prompts = saved?.prompts ?? { first: decodeOutput(facts.prompt.bytes), afterSteps: [] };
  const save = (): RunState | undefined => {
    const state = session.save();
    return state && { facts, session: state, limit: limit.save(), shell: shell.save(), progress, prompts };
  };
  const onBookmark = (): void => {
    // Every run does this here, so that one that goes on from the bookmark is the same.
    machine.dropCaches();
    bookmarks?.offer({ items: limit.input.script.state.done, lines: progress.steps.length + 1 }, actions, save);
  };
  const limit = new TimeLimit(session, request.timeLimitMs, new Input(session, actions, { onBookmark }));
  const shell = new CommandLine(session, facts, limit);
  if (saved) {
    session.restore(saved.session);
    limit.restore(saved.limit);
  }

  const runLine = (line: string, index: number): End => {
    const typed = at === "exec" ? "echoed" : shell.type(line);
    if (index === 0) rewindClock(machine, facts.clock);
    else limit.extend(facts.lineMs);
    return typed === "echoed" ? shell.finish() : typed;
  };
  const firstLine = progress.steps.length;
  const act = (line: string, index: number): End => {
    const end = saved && index === firstLine ? shell.resume(saved.shell) : runLine(line, index);
    if (end === "prompt" && isForShell(request, index)) prompts.afterSteps.push(decodeOutput(shell.prompt.bytes));
    return end;
  };
  const steps = runSteps(session, limit, request.lines, act, progress);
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
