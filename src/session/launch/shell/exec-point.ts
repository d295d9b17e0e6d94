import type { DosFile } from "../../../contract/block.js";
import { DOS, isExec, pathOf, type Call } from "../../call-stack.js";
import { DosCalls } from "../../setup/dos-calls.js";
import type { End } from "../../control.js";
import type { Session } from "../../session.js";
import { TimeLimit } from "../time-limit.js";
import { CommandLine } from "./command-line.js";
import { createFiles } from "./create-files.js";
import type { ShellFacts } from "./facts.js";

const READ = 0x3f;
/** A program that ends at once, with RET. */
export const PLACEHOLDER = Uint8Array.of(0xc3);
const LIMIT_MS = 5000;

/** A shell reads a batch file, and a redirection may name the program itself. */
export function hasExecPoint({ path, bytes }: DosFile, line: string): boolean {
  return bytes.length >= PLACEHOLDER.length && !path.endsWith(".BAT") && !/[<>|\t]/.test(line);
}

/** Gives false if DOS does not come back from that. */
export function createPlaceholder(session: Session, facts: ShellFacts, path: string): boolean {
  const dos = new DosCalls(session);
  createFiles(dos, facts, [{ path, bytes: PLACEHOLDER }]);
  return !dos.fault;
}

/**
 * Types the line that starts a program, with a placeholder under its name, and stops where the shell asks DOS to load
 * it. The shell has seen only the name by then, so a snapshot of that moment serves every program of that name, and
 * spares each most of the shell's work. Gives false if the shell did anything else on the way.
 */
export function runToExec(session: Session, facts: ShellFacts, path: string, line: string): boolean {
  let isItsExec = false;
  const stopBefore = (call: Call): End | undefined => {
    if (call.vector !== DOS || (!isExec(call) && call.service !== READ)) return undefined;
    isItsExec =
      isExec(call) &&
      pathOf(session.machine, call)
        .toUpperCase()
        .replace(/^(\w:)?\\?/, "") === path;
    return "call";
  };
  const end = new CommandLine(session, facts, new TimeLimit(session, LIMIT_MS)).enter(line, stopBefore);
  return end === "call" && isItsExec && session.output.length === 0;
}
