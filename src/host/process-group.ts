import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { attempt } from "../support/attempt.js";

export const HAS_PROCESS_GROUPS = process.platform !== "win32";
const LINES_SHOWN = { first: 10, last: 30 };
const LINE_WIDTH = 240;

export interface ProcessEnd {
  exitCode?: number;
  signal?: string;
}

export interface ProcessGroup {
  child: ChildProcess;
  /** Resolves when the shell has ended, with nothing in it if it could not be started. */
  ended: Promise<ProcessEnd>;
  /** Ends the shell and all that it started. */
  kill(): void;
}

/** Starts a command in the system's shell, as the leader of a process group of its own. */
export function startProcessGroup(command: string, options: Pick<SpawnOptions, "cwd" | "env" | "stdio">): ProcessGroup {
  const child = spawn(command, { ...options, shell: true, detached: HAS_PROCESS_GROUPS, windowsHide: true });
  return { child, ended: whenEnded(child), kill: () => killGroup(child) };
}

export function whenEnded(child: ChildProcess): Promise<ProcessEnd> {
  return new Promise((resolve) => {
    child.once("error", () => resolve({}));
    child.once("exit", (exitCode, signal) => resolve({ exitCode: exitCode ?? undefined, signal: signal ?? undefined }));
  });
}

/** Such as "exited with 2". */
export function describeEnding({ exitCode, signal }: ProcessEnd): string {
  if (exitCode !== undefined) return `exited with ${exitCode}`;
  return signal ? `was killed by ${signal}` : "could not be started";
}

/** The start and the end of what a process printed, without terminal codes. */
export function shortenOutput(output: string): string {
  const lines = stripVTControlCharacters(output).trimEnd().split(/\r?\n/);
  const cut = lines.length - LINES_SHOWN.first - LINES_SHOWN.last;
  if (cut > 1) lines.splice(LINES_SHOWN.first, cut, `[${cut} lines left out]`);
  return lines.map((line) => (line.length > LINE_WIDTH ? `${line.slice(0, LINE_WIDTH)}…` : line)).join("\n");
}

export function killGroup({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (!HAS_PROCESS_GROUPS) {
    // Windows finds a tree by its living root, and may give a dead root's number to another process.
    if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore" });
    return;
  }
  // This fails if no process is left in the group.
  attempt(() => process.kill(-pid, "SIGKILL"));
}
