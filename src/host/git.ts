import { spawnSync } from "node:child_process";
import { refusal } from "../contract/errors.js";
import { systemMessage } from "../support/system-error.js";

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;

// Inside a Git hook the first three would point every call at the hook's own folder and index.
const ENV = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_NO_REPLACE_OBJECTS: "1" };

/** What Git prints, or undefined if it fails. This is for a question to which a failure means "no". */
export function tryGit(folder: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnGit(folder, args);
  return status === 0 ? withoutLineEnd(stdout) : undefined;
}

/** What Git prints. A failure is an error in Git's own words. */
export function git(folder: string, ...args: string[]): string {
  return withoutLineEnd(gitBytes(folder, args));
}

/** As `git`, with standard input and with the exit codes that are no failure. */
export function gitBytes(folder: string, args: string[], { input = "", exitCodes = [0] } = {}): Buffer {
  const { status, stdout, stderr } = spawnGit(folder, args, input);
  if (status !== null && exitCodes.includes(status)) return stdout;
  throw refusal(`Git failed in ${folder}:\n${stderr.toString().trim()}`);
}

function spawnGit(folder: string, args: string[], input = "") {
  const options = { env: { ...process.env, ...ENV }, input, maxBuffer: MAX_OUTPUT_BYTES };
  const result = spawnSync("git", ["-C", folder, ...args], options);
  // A Git that fails may end before it has read its input.
  if (!result.error || result.status) return result;
  throw refusal(`Git could not be run (${systemMessage(result.error)}). Put it on the PATH.`);
}

function withoutLineEnd(output: Buffer): string {
  return output.toString().replace(/\n$/, "");
}
