import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa, type ResultPromise } from "execa";
import { refusal } from "../../contract/errors.js";
import { HAS_PROCESS_GROUPS, type ProcessEnd } from "../../host/process-group.js";
import { supervise } from "../../host/supervise.js";
import { howToAskForHelp } from "../gate/report.js";
import { displayPath, isWithin } from "../../suite/layout.js";
import { decodeUnicode } from "../../support/text-file.js";
import { INSTRUCTIONS_FILE } from "../files.js";
import { describeGoal, GOAL_VARIABLE, type Goal } from "../gate/goal.js";
import { AGENT_VARIABLE } from "../gate/remembered-base.js";
import { stateFolder, writeState } from "../gate/state.js";
import type { LoopTask } from "./tasks.js";

/** So much is logged of each end of what an agent prints in one attempt. */
const LOGGED_BYTES = 8 * 1024 * 1024;

const PROMPT_VARIABLE = "DOS_ORACLE_PROMPT_FILE";

export interface AgentRun {
  prompt: string;
  /** The attempt's files are this, with `.prompt.md` and `.log`. */
  stem: string;
  attempt: number;
  goal?: Goal;
  signal?: AbortSignal;
}

export function writePrompt(folder: string, task: LoopTask, failures: string | undefined, goal?: Goal): string {
  const suite = displayPath(folder);
  const instructions = join(folder, INSTRUCTIONS_FILE);
  return [
    `# Task\n\n${task.text.trim()}`,
    failures && `# What the gate said last\n\n${failures}`,
    existsSync(instructions)
      ? decodeUnicode(readFileSync(instructions), instructions).trim()
      : `# Rules\n\nYou are done when \`dos-oracle gate ${suite}\` passes. Add cases, but change or delete no case, ` +
        `recording or oracle.json. ${howToAskForHelp(suite)}`,
    goal && `# When this task is done\n\n${describeGoal(goal)}`,
  ]
    .filter(Boolean)
    .join("\n\n")
    .concat("\n");
}

/** Whether this process was started by the agent of a loop on this suite. */
export function isAgentOf(folder: string): boolean {
  const promptFile = process.env[PROMPT_VARIABLE];
  return promptFile !== undefined && isWithin(stateFolder(folder), promptFile);
}

/** Starts the agent afresh. None of its processes outlives it, or the loop. */
export async function runAgent(command: string[], run: AgentRun): Promise<ProcessEnd> {
  const { prompt, stem, attempt, goal, signal } = run;
  const promptFile = `${stem}.prompt.md`;
  writeFileSync(promptFile, prompt);
  const goalFile = goal && `${stem}.goal.json`;
  if (goalFile) writeState(goalFile, goal);
  const fill = (word: string): string =>
    word === "{prompt}" ? prompt.replaceAll("\0", "") : word.replaceAll("{prompt-file}", () => promptFile);
  const [program = "", ...args] = command.map(fill);
  const log = openSync(`${stem}.log`, "a");
  let child: ResultPromise | undefined;
  const start = (): ResultPromise =>
    (child = execa(program, args, {
      input: command.some((word) => fill(word) !== word) ? "" : prompt,
      env: {
        [PROMPT_VARIABLE]: promptFile,
        DOS_ORACLE_ATTEMPT: String(attempt),
        [GOAL_VARIABLE]: goalFile,
        [AGENT_VARIABLE]: "1",
      },
      detached: HAS_PROCESS_GROUPS,
      buffer: false,
      reject: false,
    }));
  try {
    const end = await supervise(start, {
      write: (bytes) => writeFileSync(log, bytes),
      keptBytes: LOGGED_BYTES,
      signal,
    });
    if (!child || child.pid !== undefined) return end;
    throw refusal(`The agent "${program}" could not be started (${(await child).code}). Check the command after --.`);
  } finally {
    closeSync(log);
  }
}
