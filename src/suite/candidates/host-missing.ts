import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { CandidateReply } from "./candidate.js";

/** What a shell exits with for a command that it cannot execute or cannot find: sh, and then Windows' cmd. */
const NOT_RUN = [126, 127, 9009];
/** A pipeline or a wrapper hides that exit code. All that is left is the complaint of a shell, or of `env` and its kind. */
const COMPLAINTS = [
  /: (?:line )?\d+: .*: (?:not found|No such file or directory|Permission denied)$/,
  /: command not found$/,
  /^(?:\S*\/)?(?:env|timeout|nice|nohup|stdbuf|xargs): .*: (?:No such file or directory|Permission denied)$/,
  /is not recognized as an internal or external command/,
];
/** Longer lines are passed over, so that the search takes linear time. */
const LONGEST_COMPLAINT = 1000;
/** Matches a command whose second word is a path from the suite's folder, as in `sh ../emulator.sh`. */
const SCRIPT = /^\s*\S+\s+["']?(?:\{suite\}["']?[\\/]|(?=\.\.?[\\/]))([\w./\\+-]+)["']?(?:\s|$)/;

/** Whether a reply has the signs of a program or a script that does not exist. A DOS program can give them too. */
export function mayNotHaveRun(reply: CandidateReply, command: string, suiteFolder: string): boolean {
  if (reply.status !== "answered") return false;
  const exitCode = reply.answer.steps[0]?.exitCode ?? 0;
  const printed = `${Buffer.from(reply.answer.outputBase64, "base64").toString()}\n${reply.notes ?? ""}`;
  const lines = printed.split(/\r?\n/).filter((line) => line.length <= LONGEST_COMPLAINT);
  if (NOT_RUN.includes(exitCode) || COMPLAINTS.some((complaint) => lines.some((line) => complaint.test(line))))
    return true;
  // An interpreter that cannot find its script has its own exit code and words.
  const [, script] = SCRIPT.exec(command) ?? [];
  if (script === undefined || existsSync(resolve(suiteFolder, script))) return false;
  return exitCode !== 0 || printed.includes(basename(script));
}
