import type { Command } from "commander";
import { refusal } from "../../contract/errors.js";
import { withAskingFlags, withImageFlag, type OneImageFlags } from "../asking-flags.js";
import { addTailCommand, tailOf } from "../tail-command.js";

export function register(program: Command): void {
  withAskingFlags(withImageFlag(addTailCommand(program, "exec")), ["program"])
    .description("run a .COM, .EXE or .BAT from this host")
    .argument("<file>", "the program")
    .argument("[args...]", "its command tail; put -- before any that starts with --")
    .action(exec);
}

async function exec(file: string, args: string[], flags: OneImageFlags): Promise<void> {
  const [{ runAndPrint }, { isProgram, isSource, programFromFile }] = await Promise.all([
    import("../run-and-print.js"),
    import("../../host/question.js"),
  ]);
  if (!isProgram(file)) {
    const next = isSource(file)
      ? "Assemble and run it with: dos-oracle probe"
      : "For a DOS command, use: dos-oracle run";
    throw refusal(`"${file}" is not a .COM, .EXE or .BAT file. ${next}`);
  }
  await runAndPrint({ ...programFromFile(file, flags.encoding), ...tailOf(args) }, flags);
}
