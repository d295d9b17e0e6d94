import { once } from "node:events";
import { OracleError } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import { startProcessGroup, type ProcessEnd } from "../../host/process-group.js";
import type { HostCommand } from "./host-command-line.js";

const MAX_STDERR_BYTES = 64 * 1024;
/** A process that has left the group can hold the pipes open for ever. */
const DRAIN_MS = 2000;

export interface HostRun {
  end: ProcessEnd;
  stoppedBy?: "timeout" | "output-limit";
  stdout: Buffer;
  stderr: Buffer;
}

/** Runs a shell command with no input. However it ends, no process of its group is left. */
export async function runHostProgram(
  { line, variables }: HostCommand,
  cwd: string,
  limitMs: number,
  signal?: AbortSignal,
): Promise<HostRun> {
  throwIfAborted(signal);
  const { child, ended, kill } = startProcessGroup(line, {
    cwd,
    env: { ...process.env, ...variables },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const draining = new AbortController();
  const closed = once(child, "close", { signal: draining.signal }).catch(() => undefined);
  let stoppedBy: HostRun["stoppedBy"];
  const stop = (reason: HostRun["stoppedBy"]): void => {
    stoppedBy ??= reason;
    kill();
  };
  const stdout = keepStart(child.stdout, LIMITS.outputBytes, () => stop("output-limit"));
  const stderr = keepStart(child.stderr, MAX_STDERR_BYTES);
  const limit = setTimeout(() => stop("timeout"), limitMs);
  signal?.addEventListener("abort", kill);
  const end = await ended;
  clearTimeout(limit);
  signal?.removeEventListener("abort", kill);
  kill();
  // The pipes are read once more after the timer, which may be late because this thread was running a machine.
  const drain = setTimeout(() => setImmediate(() => draining.abort()), DRAIN_MS);
  await closed;
  clearTimeout(drain);
  for (const pipe of [child.stdout, child.stderr]) pipe?.destroy();
  throwIfAborted(signal);
  // A command that ended by itself was not stopped by a timer that came late.
  if (stoppedBy === "timeout" && end.exitCode !== undefined && process.platform !== "win32") stoppedBy = undefined;
  return { end, stoppedBy, stdout: stdout(), stderr: stderr() };
}

/** Reads a pipe to its end, and keeps the first `limit` bytes. */
function keepStart(pipe: NodeJS.ReadableStream | null, limit: number, onOverflow?: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let total = 0;
  pipe?.on("data", (chunk: Buffer) => {
    if (total < limit) chunks.push(chunk);
    total += chunk.length;
    if (total > limit) onOverflow?.();
  });
  return () => Buffer.concat(chunks).subarray(0, limit);
}

function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new OracleError("aborted", "The candidate's command was stopped.");
}
