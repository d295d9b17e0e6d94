import type { Command } from "commander";
import { refusal } from "../../contract/errors.js";
import { withAskingFlags, withImageFlag, type OneImageFlags } from "../asking-flags.js";
import { addTailCommand, tailOf } from "../tail-command.js";

export function register(program: Command): void {
  withAskingFlags(withImageFlag(addTailCommand(program, "probe")), ["source"])
    .description("assemble NASM source and run it")
    .argument("<file.asm>", "the source, which starts with org 100h")
    .argument("[args...]", "its command tail; put -- before any that starts with --")
    .action(probe);
}

async function probe(file: string, args: string[], flags: OneImageFlags): Promise<void> {
  const [{ runAndPrint }, { isProgram, sourceFromFile }] = await Promise.all([
    import("../run-and-print.js"),
    import("../../host/question.js"),
  ]);
  if (isProgram(file)) {
    throw refusal(`"${file}" is a program, not source. Run it with: dos-oracle exec`);
  }
  await runAndPrint({ ...sourceFromFile(file, flags.encoding), ...tailOf(args) }, flags, file);
}
