import { OracleError } from "../../../contract/errors.js";
import type { Machine } from "../../../machine/machine.js";
import { isDos1 } from "../../kernel-facts.js";
import { DosCalls } from "../../setup/dos-calls.js";
import { TimeLimit } from "../time-limit.js";
import { CommandLine } from "./command-line.js";
import { createFiles } from "./create-files.js";
import { PLACEHOLDER } from "./exec-point.js";
import { sessionAtPrompt, type ShellFacts } from "./facts.js";

const PROGRAM = "TRIAL$$$.COM";
const LIMIT_MS = 2000;

/**
 * Runs a program that ends at once from the prompt. If an EXEC is still open at the next prompt, the shell has left
 * memory for the program and loaded itself again. This leaves a file behind, so do it in `Session.withRollback`.
 */
export function findShellExec(machine: Machine, facts: ShellFacts): string | undefined {
  if (isDos1(facts.kernel)) return undefined;
  const session = sessionAtPrompt(machine, facts, []);
  const dos = new DosCalls(session);
  try {
    createFiles(dos, facts, [{ path: PROGRAM, bytes: PLACEHOLDER }]);
    if (dos.fault) return undefined;
    const end = new CommandLine(session, facts, new TimeLimit(session, LIMIT_MS)).enter(PROGRAM);
    return end === "prompt" ? session.processes.open[0]?.signature : undefined;
  } catch (error) {
    // A DOS that cannot create files can still answer commands.
    if (error instanceof OracleError && error.code !== "aborted") return undefined;
    throw error;
  }
}
