import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { refusal } from "../../contract/errors.js";
import { upgradeAgentState } from "../../upgrade/agent-state.js";
import { attemptsSchema } from "../gate/attempts.js";
import { baseSchema } from "../gate/base.js";
import { readState, stateFolder, writeState } from "../gate/state.js";
import { doneTaskSchema } from "./done-tasks.js";
import { taskSchema } from "./tasks.js";

const LOG_DIGITS = 4;
const WATCH_MS = 250;

const currentSchema = z.object({
  format: z.literal(2),
  /** The run that owns this file. */
  owner: z.string(),
  /** There for as long as the loop is unfinished. */
  base: baseSchema.optional(),
  /** The backlog's tasks that have passed, in that order. */
  done: z.array(doneTaskSchema),
  /** The tasks whose files an agent has deleted. They are owed for as long as the base stands. */
  deleted: z.array(taskSchema).optional(),
  /** The files that the gate's commands wrote with no agent at work. */
  built: z.array(z.string()).optional(),
  current: z
    .object({
      task: z.string(),
      attempts: attemptsSchema,
      failures: z.string().optional(),
      /** The cases that passed when the task began. */
      passedBefore: z.array(z.string()).optional(),
      /** Hashes of the work tree, of the gate's results and of each file at that time. */
      start: z
        .object({ files: z.string(), results: z.string(), byPath: z.record(z.string(), z.string()).optional() })
        .optional(),
    })
    .optional(),
});

const stateSchema = z.preprocess(upgradeAgentState, currentSchema);

export type LoopState = z.infer<typeof stateSchema>;

/** A loop's place in its work, kept on disk so that it can be killed at any moment. */
export interface Journal {
  readonly state: LoopState;
  readonly logs: string;
  update(changes: Partial<LoopState>): void;
  /** Runs `action` with a signal that is aborted when another loop takes over. */
  whileOwner<Result>(action: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
  /** A path, less its extension, that no attempt has used. */
  nextLog(): string;
}

export function openJournal(suiteFolder: string, restart: boolean): Journal {
  const path = join(stateFolder(suiteFolder), "loop.json");
  const logs = join(stateFolder(suiteFolder), "logs");
  const earlier = restart ? undefined : readState(path, stateSchema);
  const state: LoopState = { format: 2, done: [], ...earlier, owner: randomUUID() };
  mkdirSync(logs, { recursive: true });
  writeState(path, state);
  // The later of two loops wins, since a lock would outlive a loop that was killed.
  const checkOwner = (): void => {
    if (readState(path, stateSchema)?.owner === state.owner) return;
    throw refusal("Another loop has taken over this suite. Run one at a time, or give each a Git worktree.");
  };
  return {
    state,
    logs,
    update(changes) {
      checkOwner();
      writeState(path, Object.assign(state, changes));
    },
    async whileOwner(action) {
      const takeover = new AbortController();
      const watch = setInterval(() => {
        try {
          checkOwner();
        } catch {
          takeover.abort();
        }
      }, WATCH_MS);
      const result = await action(takeover.signal).finally(() => clearInterval(watch));
      checkOwner();
      return result;
    },
    nextLog() {
      const last = readdirSync(logs).reduce((max, name) => Math.max(max, Number.parseInt(name) || 0), 0);
      return join(logs, String(last + 1).padStart(LOG_DIGITS, "0"));
    },
  };
}
