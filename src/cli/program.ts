import type { Command } from "commander";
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
import { programOf, type Register } from "./run-program.js";

/** Each command's `register`, in the order of the help. */
const COMMANDS: Register[] = [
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
  return programOf(COMMANDS);
}
