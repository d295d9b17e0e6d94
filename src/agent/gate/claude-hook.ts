import { appendFileSync, existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { passingCases } from "../../compare/scores.js";
import { messageOf } from "../../contract/errors.js";
import { followIntoWorktree, realPath } from "../../host/worktree.js";
import { displayPath } from "../../suite/layout.js";
import { attempt } from "../../support/attempt.js";
import { INSTRUCTIONS_FILE } from "../files.js";
import { shellQuote } from "../../support/shell.js";
import { upgradeAgentState } from "../../upgrade/agent-state.js";
import { keepRecordedCases } from "./added-cases.js";
import { attemptsSchema, countAttempt, DEFAULT_MAX_ATTEMPTS, NO_ATTEMPTS, reasonToGiveUp } from "./attempts.js";
import { baseSchema, type Base } from "./base.js";
import type { GateOptions, GateReport } from "./gate.js";
import { describeGoal, GOAL_VARIABLE, goalSchema, whyNotDone, type Goal } from "./goal.js";
import { AGENT_VARIABLE, currentBase, followHead } from "./remembered-base.js";
import { formatGate, formatGivingUp, howToAskForHelp } from "./report.js";
import { readState, stateFolder, stateKey, writeState } from "./state.js";
import { hashFiles, hashOfAll } from "./work-tree-files.js";

/** Claude Code lets the agent stop when a hook outlasts its timeout, so the gate gives up a little before. */
export const HOOK_SECONDS = { claude: 600, gate: 570 };

const BLOCK = 2;
const TASKS_RUNNING =
  "Background tasks are still running. Wait for those that end by themselves before you stop, and end the others.";
const OWN_BASE = "\nThis session keeps its base. After you accept a change, start a new one.";
const ENDED = ["completed", "failed", "killed"];
const SAME_WORK = ["resume", "compact", "fork"];

const taskSchema = z.object({ status: z.string() }).catch({ status: "running" });

const eventSchema = z.object({
  hook_event_name: z.string().catch("Stop"),
  session_id: z.string().catch(""),
  source: z.string().catch(""),
  stop_hook_active: z.boolean().catch(false),
  /** Follows the agent into a worktree, as CLAUDE_PROJECT_DIR does not. */
  cwd: z.string().catch(""),
  /** Work that will wake the agent when it ends. */
  background_tasks: z.array(taskSchema).catch([]),
});

/** A session has one of these for each work tree in which it has been. */
const sessionSchema = z.preprocess(
  upgradeAgentState,
  z.object({
    format: z.literal(2),
    /** Or why the session has none. */
    base: z.union([baseSchema, z.string()]),
    attempts: attemptsSchema,
    workTree: z.string().optional(),
    gaveUp: z.string().optional(),
    /** The cases that passed at the last Stop. */
    passed: z.array(z.string()).optional(),
  }),
);

type HookEvent = z.infer<typeof eventSchema>;
type Session = z.infer<typeof sessionSchema>;

export interface HookOptions {
  /** Runs the gate. Only a Stop needs an oracle. */
  gate: (folder: string, options: GateOptions) => Promise<GateReport>;
  timeoutSeconds?: number;
  /** A Git revision, in place of the base that was noted when the session started. */
  base?: string;
  maxAttempts?: number;
}

export interface HookReply {
  exitCode: 0 | typeof BLOCK;
  stdout: string;
  stderr: string;
}

/** Answers one Claude Code hook event: SessionStart notes the base, and any other runs the gate. It never throws. */
export async function answerClaudeHook(suitePath: string, input: string, options: HookOptions): Promise<HookReply> {
  const event = parseEvent(input);
  // The agent may have changed folder, and a hook runs where the agent is.
  const inProject = resolve(process.env.CLAUDE_PROJECT_DIR ?? "", suitePath);
  try {
    const folder = followIntoWorktree(inProject, event.cwd);
    return event.hook_event_name === "SessionStart" ? onStart(folder, event) : await onStop(folder, event, options);
  } catch (error) {
    const text = `The gate could not judge the work. ${messageOf(error)}`;
    if (event.hook_event_name === "SessionStart") return tellPerson(text);
    // With no count of attempts to go by, block once.
    return event.stop_hook_active ? tellPerson(formatGivingUp(text)) : block(text);
  }
}

function onStart(folder: string, event: HookEvent): HookReply {
  // Claude Code runs this file before each shell command of the agent.
  const { CLAUDE_ENV_FILE: envFile } = process.env;
  if (envFile) appendFileSync(envFile, `\nexport ${AGENT_VARIABLE}=1\n`);
  const statePath = sessionPath(folder, event);
  // Some versions of Claude Code give a resumed session a new id.
  const earlier =
    readState(statePath, sessionSchema) ?? (SAME_WORK.includes(event.source) ? lastSession(statePath) : undefined);
  const session = earlier ?? newSession(() => keepRecordedCases(currentBase(folder)));
  if (!earlier) session.workTree = hashWorkTree(session.base);
  writeState(statePath, session);
  if (typeof session.base === "string") return tellPerson(`dos-oracle: ${session.base} Then start a new session.`);
  const instructions = join(folder, INSTRUCTIONS_FILE);
  const gate = `\`dos-oracle gate ${shellQuote(displayPath(folder))}\``;
  const goal = goalOfLoop(folder);
  const context =
    (goal ? `${describeGoal(goal)} Run ${gate} to see them.` : `You are done when ${gate} passes.`) +
    (existsSync(instructions) ? ` Before you change what DOS does, read ${displayPath(instructions)}.` : "");
  return { exitCode: 0, stdout: `${context}\n`, stderr: "" };
}

async function onStop(folder: string, event: HookEvent, options: HookOptions): Promise<HookReply> {
  const { maxAttempts = DEFAULT_MAX_ATTEMPTS, timeoutSeconds = HOOK_SECONDS.gate } = options;
  const statePath = sessionPath(folder, event);
  const session = readState(statePath, sessionSchema) ?? newSession(() => currentBase(folder));
  const base = typeof session.base === "object" ? followHead(session.base) : session.base;
  const isWaiting = event.background_tasks.some(({ status }) => !ENDED.includes(status));
  const isAtWork = isWaiting || hashWorkTree(base) !== session.workTree;
  const goal = goalOfLoop(folder);
  const passedBefore = goal?.passedBefore ?? session.passed;
  const report = await options.gate(folder, {
    timeoutSeconds,
    base: options.base ?? (typeof base === "object" ? base : undefined),
    passedBefore,
  });
  if (options.base === undefined && typeof base === "string") withoutBase(report, base);
  const passed = report.check ? passingCases(report.check.results) : session.passed;
  const next: Session = { format: 2, base, attempts: NO_ATTEMPTS, workTree: hashWorkTree(base), passed };
  const feedback = formatGate(report, goal);

  if (whyNotDone(goal, report).length === 0) {
    writeState(statePath, next);
    return { exitCode: 0, stdout: "", stderr: `${feedback}\n` };
  }
  const attempts = countAttempt(session.attempts, isAtWork, report);
  // If another hook keeps the agent going after this one let go, the count must not start again.
  const gaveUp = (event.stop_hook_active ? session.gaveUp : undefined) ?? reasonToGiveUp(attempts, maxAttempts, report);
  writeState(statePath, gaveUp ? { ...next, gaveUp } : { ...next, attempts });
  if (gaveUp) return tellPerson(`${formatGivingUp(gaveUp)}\n${feedback}${report.changes.length > 0 ? OWN_BASE : ""}`);
  const count = `That was attempt ${attempts.failed} of ${maxAttempts}. ${howToAskForHelp(report.suite)}`;
  return block([feedback, ...(isWaiting ? [TASKS_RUNNING] : []), count].join("\n"));
}

function hashWorkTree(base: Session["base"]): string {
  return typeof base === "object" ? hashOfAll(hashFiles(base.root)) : "";
}

/** An agent that a loop started for some cases must not be held until all of them pass. */
function goalOfLoop(folder: string): Goal | undefined {
  const path = process.env[GOAL_VARIABLE];
  const goal = path ? readState(path, goalSchema) : undefined;
  return goal && realPath(goal.suite) === realPath(folder) ? goal : undefined;
}

/** A commit that the agent made since cannot be the base: it could hold any recording. */
function withoutBase(report: GateReport, why: string): void {
  report.trouble = report.trouble.filter((message) => message !== why);
  report.trouble.push(`This session has no base. ${why} Then start a new session.`);
  if (report.status === "passed") report.status = "trouble";
}

function newSession(findBase: () => Base): Session {
  try {
    return { format: 2, base: findBase(), attempts: NO_ATTEMPTS };
  } catch (error) {
    return { format: 2, base: messageOf(error), attempts: NO_ATTEMPTS };
  }
}

function sessionPath(folder: string, event: HookEvent): string {
  return join(stateFolder(folder), "sessions", `${stateKey(event.session_id)}.json`);
}

function lastSession(sibling: string): Session | undefined {
  const folder = join(sibling, "..");
  const [last] = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  return last && readState(last.path, sessionSchema);
}

/** An event that cannot be read is taken for a Stop: the gate must not open because of it. */
function parseEvent(input: string): HookEvent {
  return attempt(() => eventSchema.parse(JSON.parse(input))) ?? eventSchema.parse({});
}

/**
 * Both of Claude Code's ways to block are used, since each alone can fail. It takes exit 2 for a missing hook if standard
 * output is empty and standard error says "no such file". It misses the JSON if a shell's profile prints anything.
 */
export function block(reason: string): HookReply {
  return { exitCode: BLOCK, stdout: `${JSON.stringify({ decision: "block", reason })}\n`, stderr: `${reason}\n` };
}

// On exit 0 Claude Code shows a person only `systemMessage`.
function tellPerson(text: string): HookReply {
  return { exitCode: 0, stdout: `${JSON.stringify({ systemMessage: text })}\n`, stderr: `${text}\n` };
}
