import type { InputAction } from "../../../contract/input.js";
import { DEFAULTS } from "../../../contract/limits.js";
import type { Machine } from "../../../machine/machine.js";
import { linear } from "../../../machine/registers.js";
import { decodeOutput } from "../../../support/text.js";
import type { Instrument } from "../../events.js";
import { isDos1 } from "../../kernel-facts.js";
import { Input } from "../../keyboard/input.js";
import { borrowMemory } from "../../memory-blocks.js";
import { DosCalls } from "../../setup/dos-calls.js";
import type { End } from "../../control.js";
import { Session } from "../../session.js";
import { TimeLimit } from "../time-limit.js";
import { setClock } from "../../setup/clock.js";
import {
  ANSWER_THE_BOOT,
  BOOT_LIMIT_MS,
  CHECK_THE_BOOT,
  LAUNCH_WITHOUT_SHELL,
  MAX_POLLING_MS,
  SILENCE_MS,
  bootFailure,
  noteUnusedKeys,
  runBoot,
  setupFailure,
  type BootFailure,
} from "../booting.js";
import { CommandLine, NO_PROMPT } from "./command-line.js";
import type { ShellFacts } from "./facts.js";
import { findShellExec } from "./shell-exec.js";
import { originOf, siteOf } from "./prompt.js";
import { describeRefusal, isPrompt, tryAsPrompt, type Refusal, type Trial } from "./trial.js";

export interface BootOptions {
  instruments?: readonly Instrument[];
  limitMs?: number;
  keys?: InputAction[];
}

const CALL = { selectDrive: 0x0e00, freeSpace: 0x3600, changeFolder: 0x3b00 };
/** With no AUTOEXEC.BAT, the shell asks these first. PC DOS 1.00 asks again until it gets a date. */
const QUESTIONS: [RegExp, string][] = [
  [/date.*: *$/i, "\n"],
  [/date.*: *$/i, "1-1-80\n"],
  [/time.*: *$/i, "\n"],
];

const UNSEEN_PROMPT = {
  problem:
    "The screen shows a prompt, but the console driver drew it there itself, as that of the multitasking MS-DOS 4.0 does, so the output of commands cannot be taken down.",
  advice: "Use a console driver that prints through INT 29h, or INT 10h AH=0Eh.",
};

/**
 * Boots a machine that has just been powered on, and leaves it paused at its prompt, in the root, with a clear screen.
 */
export function bootToPrompt(
  machine: Machine,
  { instruments, limitMs = BOOT_LIMIT_MS, keys = [] }: BootOptions = {},
): ShellFacts | BootFailure {
  const session = new Session(machine, { instruments });
  const began = machine.clock.now;
  const deadline = began + limitMs;
  const run = (keySource: Input): End =>
    runBoot(session, deadline, { keySource, originOf: (_, call) => originOf(machine, call) });
  const runTyping = (text: string, maxPollingMs: number): End =>
    run(new Input(session, [{ kind: "text", text }], { maxPollingMs }));

  let end = typeUntilPrompt(session, keys, run, deadline);
  for (const [question, answer] of QUESTIONS) {
    if (end === "blocked" && question.test(decodeOutput(session.output.bytes())))
      end = runTyping(answer, MAX_POLLING_MS);
  }
  let refusal: Refusal | undefined;
  for (let round = 2; end === "blocked" || end === "polling"; round++) {
    const tried = tryAsPrompt(session, deadline);
    const trial = isPrompt(tried) ? tried : undefined;
    refusal = isPrompt(tried) ? undefined : tried;
    const settled = trial && setUpAtPrompt(session, trial, deadline);
    if (settled) return settled;
    if (trial || end === "blocked") break;
    // It may be a question that answers itself in time.
    end = runTyping("", round * MAX_POLLING_MS);
  }
  const ending = { end, limitMs: machine.clock.now - began };
  if (hasUnseenPrompt(session)) return bootFailure(session, ending, UNSEEN_PROMPT.problem, UNSEEN_PROMPT.advice);
  const advice = [CHECK_THE_BOOT, ...(end === "blocked" ? [ANSWER_THE_BOOT] : []), LAUNCH_WITHOUT_SHELL];
  return bootFailure(
    session,
    ending,
    `DOS did not reach its prompt.${refusal ? ` ${describeRefusal(refusal)}` : ""}`,
    advice.join(" "),
  );
}

function hasUnseenPrompt({ machine, output }: Session): boolean {
  const { rows, cursor } = machine.display.text();
  const shown = decodeOutput(rows[cursor.row]?.subarray(0, cursor.column) ?? new Uint8Array()).trim();
  return /^[A-Z].*>$/.test(shown) && !decodeOutput(output.bytes()).includes(shown);
}

/** Runs to the first wait that `keys` do not answer. None of them is typed at the prompt. */
function typeUntilPrompt(session: Session, keys: InputAction[], run: (keySource: Input) => End, deadline: number): End {
  const { machine, waiting } = session;
  const input = new Input(session, keys, { maxPollingMs: MAX_POLLING_MS, stopsBeforeKeys: true });
  const questions = new Set<string>();
  let end = run(input);
  for (; input.keysLeft > 0 && (end === "blocked" || end === "polling"); end = run(input)) {
    const site = JSON.stringify(waiting.reader && siteOf(machine, waiting.reader));
    if (!questions.has(site) && isPrompt(tryAsPrompt(session, deadline))) break;
    questions.add(site);
    input.allowOne();
  }
  noteUnusedKeys(machine, input);
  return end;
}

/** Gets from inside the shell's read to the start of its next, where DOS is idle, and sets the machine up there. */
function setUpAtPrompt(
  session: Session,
  { kernel, site, prompt, idleLine }: Trial,
  deadline: number,
): ShellFacts | BootFailure | undefined {
  const { machine, output, processes } = session;
  output.length -= output.sharedEnding(prompt, 0);
  const bootOutput = decodeOutput(output.bytes());
  processes.forgetOpen();
  const shell = new CommandLine(
    session,
    { site, prompt: NO_PROMPT, idleLine },
    new TimeLimit(session, Math.max(deadline - machine.clock.now, SILENCE_MS)),
  );
  const dos = new DosCalls(session);
  if (shell.enter(idleLine) !== "prompt") return undefined;
  if (!isDos1(kernel)) goToRoot(dos, kernel.firstBlock);
  if (dos.fault) return setupFailure(dos, bootOutput);
  if (shell.type(idleLine) !== "echoed") return undefined;
  const typed = machine.clock.now;
  if (shell.finish() !== "prompt") return undefined;
  const lineMs = machine.clock.now - typed;
  const clock = setClock(dos, DEFAULTS.clock);
  if (dos.fault) return setupFailure(dos, bootOutput);
  machine.display.clear();
  machine.processor.takeException();
  const facts = { kernel, site, prompt: shell.prompt, idleLine, lineMs, clock, bootOutput };
  return { ...facts, shellExec: session.withRollback(() => findShellExec(machine, facts)) };
}

function goToRoot(dos: DosCalls, firstBlock: number | undefined): void {
  const { memory, drives } = dos.session.machine;
  const { bootDrive } = drives.description;
  const drive = bootDrive.charCodeAt(0) - "A".charCodeAt(0);
  const root = Buffer.from(`${bootDrive}:\\\0`);
  dos.call({ ax: CALL.selectDrive, dx: drive });
  // DOS counts the free clusters once, which would otherwise be most of the work of every call that writes.
  dos.call({ ax: CALL.freeSpace, dx: drive + 1 });
  borrowMemory(memory, firstBlock, root.length, (ds) => {
    memory.write(linear(ds, 0), root);
    dos.call({ ax: CALL.changeFolder, ds, dx: 0 });
  });
}
