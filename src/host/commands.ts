import type { ChildProcess } from "node:child_process";
import { delimiter } from "node:path";
import { packagePath } from "../support/paths.js";
import { describeEnding, shortenOutput, startProcessGroup } from "./process-group.js";
import { supervise } from "./supervise.js";

/** Of each end of a command's output. */
const KEPT_BYTES = 64 * 1024;

export interface CommandFailure {
  command: string;
  /** Such as "exited with 2". */
  ending: string;
  /** The start and the end of what it printed. */
  output: string;
}

/** Runs shell commands in order, up to the first that fails. `variables` are added to their environment. */
export async function runCommands(
  commands: string[],
  cwd: string,
  signal?: AbortSignal,
  variables: Record<string, string> = {},
): Promise<CommandFailure | undefined> {
  // A hook or an MCP client starts a project's own install, or a clone, without having it on the PATH.
  const PATH = [process.env.PATH ?? [], packagePath("dist", "bin")].flat().join(delimiter);
  for (const command of commands) {
    const failure = await runCommand(command, { cwd, env: { ...process.env, PATH, ...variables } }, signal);
    if (failure) return failure;
  }
  return undefined;
}

async function runCommand(
  command: string,
  place: { cwd: string; env: NodeJS.ProcessEnv },
  signal?: AbortSignal,
): Promise<CommandFailure | undefined> {
  signal?.throwIfAborted();
  const start = (): ChildProcess => startProcessGroup(command, { ...place, stdio: ["ignore", "pipe", "pipe"] }).child;
  const chunks: Buffer[] = [];
  const write = (bytes: Buffer): void => void chunks.push(bytes);
  const end = await supervise(start, { write, keptBytes: KEPT_BYTES, keepDaemons: true, signal });
  if (end.exitCode === 0 && !signal?.aborted) return undefined;
  const ending = signal?.aborted ? "was stopped before it ended" : describeEnding(end);
  return { command, ending, output: shortenOutput(Buffer.concat(chunks).toString()) };
}
