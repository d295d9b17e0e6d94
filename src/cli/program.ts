import { Command, CommanderError } from "commander";
import { readPackageJson } from "../support/package-json.js";
import { register as accept } from "./commands/accept.js";
import { register as build } from "./commands/build.js";
import { register as check } from "./commands/check.js";
import { register as coverage } from "./commands/coverage.js";
import { register as diff } from "./commands/diff.js";
import { register as doctor } from "./commands/doctor.js";
import { register as exec } from "./commands/exec.js";
import { register as explore } from "./commands/explore.js";
import { register as fuzz } from "./commands/fuzz.js";
import { register as gate } from "./commands/gate.js";
import { register as init } from "./commands/init.js";
import { register as loop } from "./commands/loop.js";
import { register as image } from "./commands/image.js";
import { register as mcp } from "./commands/mcp.js";
import { register as probe } from "./commands/probe.js";
import { register as record } from "./commands/record.js";
import { register as run } from "./commands/run.js";
import { register as serve } from "./commands/serve.js";
import { register as upgrade } from "./commands/upgrade.js";
import { register as why } from "./commands/why.js";
import { printError } from "./errors.js";
import { errorCode } from "./exit-codes.js";

/** Each command's `register`, in the order of the help. */
const COMMANDS: ((program: Command) => void)[] = [
  // Asking
  run,
  exec,
  probe,
  build,
  diff,
  doctor,
  // Images
  image,
  // Suites
  record,
  check,
  coverage,
  accept,
  fuzz,
  explore,
  why,
  gate,
  loop,
  init,
  upgrade,
  // Serving
  serve,
  mcp,
];

export function createProgram(): Command {
  const { version, description } = readPackageJson();
  const program = new Command("dos-oracle")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  for (const register of COMMANDS) register(program);
  return program;
}

/** Runs one command line and sets `process.exitCode`. It never calls `process.exit`, which would cut output short. */
export async function runProgram(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (thrown) {
    // Commander has printed its own errors, and throws after --help and --version too.
    const isCommander = thrown instanceof CommanderError;
    if (!isCommander) printError(thrown);
    process.exitCode = isCommander && thrown.exitCode === 0 ? 0 : errorCode(args[0]);
  }
}
