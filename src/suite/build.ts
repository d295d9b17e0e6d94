import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { OracleError } from "../contract/errors.js";
import { runCommands, type CommandFailure } from "../host/commands.js";
import { realPath } from "../host/worktree.js";
import { SetupError } from "./errors.js";
import { readConfig } from "./load.js";

/** A build waits so long before it begins, for calls that were sent together with the first. */
const GATHER_MS = 25;
/** Names the suite's folder to the commands of its build. */
const BUILDING = "DOS_ORACLE_BUILDING";

/** A suite's folder, or a suite that has been read from there. */
export type Buildable = string | { folder: string; config: { build?: string[] } };

export class BuildError extends SetupError {
  readonly summary: string;
  readonly output: string;

  constructor({ command, ending, output }: CommandFailure) {
    const summary = `The build failed, so nothing was judged: ${command} ${ending}.`;
    super([summary, output].filter(Boolean).join("\n"));
    this.summary = summary;
    this.output = output;
  }
}

/** One run of a suite's build, and the calls that use what it makes. */
interface Round {
  commands: string;
  hasBegun: boolean;
  built: Promise<CommandFailure | undefined>;
  stopping: AbortController;
  calls: Set<Promise<unknown>>;
}

/** The latest of each suite's folder, which all calls of this process share as they share the folder. */
const rounds = new Map<string, Round>();

/**
 * Runs a suite's build, and then `work`. Calls share a build only if it begins after they were made, so none judges
 * stale source. It begins when the calls before them have ended, so none reads a file that is half written.
 */
export async function afterBuild<Result>(
  suite: Buildable,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const given = typeof suite === "string" ? resolve(suite) : suite.folder;
  const { build = [] } = typeof suite === "string" ? readConfig(given) : suite.config;
  if (build.length === 0) return work();
  const folder = realPath(given);
  if (process.env[BUILDING] === folder) {
    throw new SetupError('The suite\'s "build" would start itself. Take this command out, or give check --no-build.');
  }
  const latest = rounds.get(folder);
  const isOpen = latest && !latest.hasBegun && !latest.stopping.signal.aborted;
  const round = isOpen && latest.commands === JSON.stringify(build) ? latest : startRound(build, given, latest);
  rounds.set(folder, round);
  const call = unlessAborted(round.built, signal).then((failure) => {
    if (failure) throw new BuildError(failure);
    return work();
  });
  round.calls.add(call);
  return call.finally(() => {
    round.calls.delete(call);
    if (round.calls.size === 0) round.stopping.abort();
  });
}

function startRound(commands: string[], folder: string, earlier?: Round): Round {
  const stopping = new AbortController();
  const build = async (): Promise<CommandFailure | undefined> => {
    await Promise.allSettled([setTimeout(GATHER_MS), earlier?.built, ...(earlier?.calls ?? [])]);
    round.hasBegun = true;
    return runCommands(commands, folder, stopping.signal, { [BUILDING]: realPath(folder) });
  };
  const round: Round = {
    commands: JSON.stringify(commands),
    hasBegun: false,
    built: build(),
    stopping,
    calls: new Set(),
  };
  return round;
}

function unlessAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((settle, reject) => {
    const stop = (): void => reject(new OracleError("aborted", "The build was stopped before it ended."));
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    void work.then(settle, reject).finally(() => signal?.removeEventListener("abort", stop));
  });
}
