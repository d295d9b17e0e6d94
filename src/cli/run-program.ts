import { Command, CommanderError } from "commander";
import { readPackageJson } from "../support/package-json.js";
import { systemMessage } from "../support/system-error.js";
import { printError } from "./errors.js";
import { errorCode } from "./exit-codes.js";

/** Adds one command to the program. */
export type Register = (program: Command) => void;

export function programOf(commands: readonly Register[]): Command {
  const { version, description } = readPackageJson();
  const program = new Command("dos-oracle")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  for (const register of commands) register(program);
  return program;
}

/** Runs the process's command line and sets `process.exitCode`. */
export async function runProgram(program: Command): Promise<void> {
  const args = process.argv.slice(2);
  // A reader that has had enough, such as `head`, is no failure: the command still ends with its own exit code.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    process.stderr.write(`dos-oracle: Cannot write to standard output: ${systemMessage(error)}.\n`);
    process.exit(errorCode(args[0]));
  });
  // With standard error gone, there is nowhere to say so.
  process.stderr.on("error", () => {});
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (thrown) {
    // Commander has printed its own errors, and throws after --help and --version too.
    const isCommander = thrown instanceof CommanderError;
    if (!isCommander) printError(thrown);
    process.exitCode = isCommander && thrown.exitCode === 0 ? 0 : errorCode(args[0]);
  }
  // By then all output is written. Left to end by itself, Node would first take its heap apart.
  process.once("beforeExit", () => process.exit());
}
