import type { Command } from "commander";
import { REQUEST_KEYS } from "../../contract/keys/index.js";
import { repeated, withServerFlag } from "../asking-flags.js";
import type { BuildFlags } from "../build.js";

export function register(program: Command): void {
  const command = program
    .command("build")
    .description("assemble NASM source, and run nothing")
    .argument("<file.asm>", "the source")
    .requiredOption("-o, --output <file>", "where to write the program")
    .option("-D, --define <name[=value]>", "define a macro first (repeatable)", repeated)
    .option("-I, --include-path <dir>", "look for included files in this folder too (repeatable)", repeated)
    .option("-l, --listing <file>", "write NASM's listing: the offset and bytes of each line")
    .option("--map <file>", "write NASM's map: the address of each label")
    .option("--kit <name>", REQUEST_KEYS.kit.flags?.kit.help)
    .option("--encoding <name>", REQUEST_KEYS.encoding.flags?.encoding.help);
  withServerFlag(command).action(async (file: string, flags: BuildFlags) =>
    (await import("../build.js")).build(file, flags),
  );
}
