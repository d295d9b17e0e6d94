// The command line with only those commands that make one call, which then load nothing of the others.
import { register as build } from "./commands/build.js";
import { register as exec } from "./commands/exec.js";
import { register as probe } from "./commands/probe.js";
import { register as run } from "./commands/run.js";
import { programOf, runProgram } from "./run-program.js";

void runProgram(programOf([run, exec, probe, build]));
