import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../../contract/errors.js";
import { displayPath } from "../../suite/layout.js";
import { INSTRUCTIONS_FILE } from "../files.js";
import { passingCases } from "../../suite/progress.js";
import { attemptsSchema, countAttempt, DEFAULT_MAX_ATTEMPTS, NO_ATTEMPTS, reasonToGiveUp } from "./attempts.js";
import { baseSchema, findBase, realPath, shortCommit } from "./base.js";
import type { GateOptions, GateReport } from "./gate.js";
import { describeGoal, GOAL_VARIABLE, goalSchema, whyNotDone, type Goal } from "./goal.js";
import { formatGate, formatGivingUp, howToAskForHelp } from "./report.js";
import { readState, stateFolder, stateKey, writeState } from "./state.js";
import { hashWorkTree } from "./work-tree-files.js";
import { findWorktreeMove, movePath, type WorktreeMove } from "./worktree.js";

/** Claude Code lets the agent stop when a hook outlasts its timeout, so the gate gives up a little before. */
export const HOOK_SECONDS = { claude: 600, gate: 570 };

const BLOCK = 2;
const PAUSED =
  "dos-oracle: the agent is waiting for background tasks, so the gate has not run and THE WORK IS NOT KNOWN TO BE " +
  "DONE. It runs when the agent stops with none left.";
const END_TASKS =
  "The gate cannot run while background tasks do. End each that will not end by itself, such as a server or a " +
  "watcher, and stop again. If you are waiting for them, just stop again.";
const ENDED = ["completed", "failed", "killed"];
const SAME_WORK = ["resume", "compact", "fork"];

const taskSchema = z
  .object({ id: z.string().catch(""), status: z.string().catch("running") })
  .catch({ id: "", status: "running" });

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

const sessionSchema = z.object({
  format: z.literal(1),
  /** Or why the session has none. Its root is that of the project's own work tree. */
  base: z.union([baseSchema, z.string()]),
  attempts: attemptsSchema,
  workTree: z.string().optional(),
  gaveUp: z.string().optional(),
  /** The cases that passed at the last Stop. */
  passed: z.array(z.string()).optional(),
  /** The ids of the background tasks that the agent has been told to end or wait for. */
  waitsFor: z.array(z.string()).optional(),
});

type HookEvent = z.infer<typeof eventSchema>;
type Session = z.infer<typeof sessionSchema>;

/** The suite to judge, in the work tree where the agent is. A session has one state in whichever that is. */
interface Place {
  folder: string;
  statePath: string;
  move?: WorktreeMove;
}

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
  const folder = resolve(process.env.CLAUDE_PROJECT_DIR ?? "", suitePath);
  try {
    const move = findWorktreeMove(folder, event.cwd);
    const place = { folder: movePath(folder, move), statePath: sessionPath(folder, event), move };
    if (event.hook_event_name === "SessionStart") return onStart(place, event);
    const running = event.background_tasks.filter(({ status }) => !ENDED.includes(status)).map(({ id }) => id);
    if (running.length > 0) return onPause(place, event, running);
    return await onStop(place, event, options);
  } catch (error) {
    const text = `The gate could not judge the work. ${messageOf(error)}`;
    if (event.hook_event_name === "SessionStart") return tellPerson(text);
    // With no count of attempts to go by, block once.
    return event.stop_hook_active ? tellPerson(formatGivingUp(text)) : block(text);
  }
}

function onStart(place: Place, event: HookEvent): HookReply {
  const { folder, statePath, move } = place;
  // Some versions of Claude Code give a resumed session a new id.
  const earlier =
    readState(statePath, sessionSchema) ?? (SAME_WORK.includes(event.source) ? lastSession(statePath) : undefined);
  const session = earlier ?? newSession(place);
  if (!earlier && typeof session.base === "object") session.workTree = hashWorkTree(movePath(session.base.root, move));
  writeState(statePath, session);
  if (typeof session.base === "string") return tellPerson(`dos-oracle: ${session.base} Then start a new session.`);
  const instructions = join(folder, INSTRUCTIONS_FILE);
  const gate = `\`dos-oracle gate ${displayPath(folder)} --base ${shortCommit(session.base.commit)}\``;
  const goal = goalOfLoop(folder);
  const context =
    (goal ? `${describeGoal(goal)} Run ${gate} to see them.` : `You are done when ${gate} passes.`) +
    (existsSync(instructions) ? ` Before you change what DOS does, read ${displayPath(instructions)}.` : "");
  return { exitCode: 0, stdout: `${context}\n`, stderr: "" };
}

/** A task that never ends would never wake the agent for a verdict, so the agent is asked about each, once. */
function onPause(place: Place, event: HookEvent, running: string[]): HookReply {
  const session = readState(place.statePath, sessionSchema) ?? newSession(place);
  const gaveUp = event.stop_hook_active ? session.gaveUp : undefined;
  writeState(place.statePath, { ...session, gaveUp, waitsFor: running });
  return running.every((id) => session.waitsFor?.includes(id)) ? tellPerson(PAUSED) : block(END_TASKS);
}

async function onStop(place: Place, event: HookEvent, options: HookOptions): Promise<HookReply> {
  const { folder, statePath, move } = place;
  const { maxAttempts = DEFAULT_MAX_ATTEMPTS, timeoutSeconds = HOOK_SECONDS.gate } = options;
  const session = readState(statePath, sessionSchema) ?? newSession(place);
  const { base } = session;
  const baseHere = typeof base === "object" ? { ...base, root: movePath(base.root, move) } : undefined;
  const hash = (): string => (baseHere ? hashWorkTree(baseHere.root) : "");
  const changedFiles = hash() !== session.workTree;
  const goal = goalOfLoop(folder);
  const passedBefore = goal?.passedBefore ?? session.passed;
  const report = await options.gate(folder, { timeoutSeconds, base: options.base ?? baseHere, passedBefore });
  if (options.base === undefined && typeof base === "string") withoutBase(report, base);
  const passed = report.check ? passingCases(report.check.results) : session.passed;
  const next: Session = { format: 1, base, attempts: NO_ATTEMPTS, workTree: hash(), passed };
  const feedback = formatGate(report, goal);

  if (whyNotDone(goal, report).length === 0) {
    writeState(statePath, next);
    return { exitCode: 0, stdout: "", stderr: `${feedback}\n` };
  }
  const attempts = countAttempt(session.attempts, changedFiles, report);
  // If another hook keeps the agent going after this one let go, the count must not start again.
  const gaveUp = (event.stop_hook_active ? session.gaveUp : undefined) ?? reasonToGiveUp(attempts, maxAttempts, report);
  writeState(statePath, gaveUp ? { ...next, gaveUp } : { ...next, attempts });
  if (gaveUp) return tellPerson(`${formatGivingUp(gaveUp)}\n${feedback}`);
  return block(`${feedback}\nThat was attempt ${attempts.failed} of ${maxAttempts}. ${howToAskForHelp(report.suite)}`);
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

function newSession({ folder, move }: Place): Session {
  try {
    const base = findBase(folder);
    const root = movePath(base.root, move && { from: move.to, to: move.from });
    return { format: 1, base: { ...base, root }, attempts: NO_ATTEMPTS };
  } catch (error) {
    return { format: 1, base: messageOf(error), attempts: NO_ATTEMPTS };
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
  try {
    return eventSchema.parse(JSON.parse(input));
  } catch {
    return eventSchema.parse({});
  }
}

function block(text: string): HookReply {
  return { exitCode: BLOCK, stdout: "", stderr: `${text}\n` };
}

// On exit 0 Claude Code shows a person only `systemMessage`.
function tellPerson(text: string): HookReply {
  return { exitCode: 0, stdout: `${JSON.stringify({ systemMessage: text })}\n`, stderr: `${text}\n` };
}
