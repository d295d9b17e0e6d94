import { createProgram } from "./program.js";
import { runProgram } from "./run-program.js";

void runProgram(createProgram());
