import { describeEnding, shortenOutput, startProcessGroup } from "../../host/process-group.js";
import { supervise } from "../../host/supervise.js";

/** Of each end of a command's output. */
const KEPT_BYTES = 64 * 1024;

export interface CommandFailure {
  command: string;
  /** Such as "exited with 2". */
  ending: string;
  /** The start and the end of what it printed. */
  output: string;
}

/** Runs shell commands in order, up to the first that fails. */
export async function runCommands(
  commands: string[],
  cwd: string,
  signal?: AbortSignal,
): Promise<CommandFailure | undefined> {
  for (const command of commands) {
    const failure = await runCommand(command, cwd, signal);
    if (failure) return failure;
  }
  return undefined;
}

async function runCommand(command: string, cwd: string, signal?: AbortSignal): Promise<CommandFailure | undefined> {
  signal?.throwIfAborted();
  const { child } = startProcessGroup(command, { cwd, stdio: ["ignore", "pipe", "pipe"] });
  const chunks: Buffer[] = [];
  const write = (bytes: Buffer): void => void chunks.push(bytes);
  const end = await supervise(child, { write, keptBytes: KEPT_BYTES, keepDaemons: true, signal });
  if (end.exitCode === 0 && !signal?.aborted) return undefined;
  const ending = signal?.aborted ? "was stopped before it ended" : describeEnding(end);
  return { command, ending, output: shortenOutput(Buffer.concat(chunks).toString()) };
}
