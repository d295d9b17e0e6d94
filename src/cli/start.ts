#!/usr/bin/env node
import { loadQuick } from "../load-quick.js";

/** The others need libraries that are ES modules, and run for long or seldom. */
const QUICK = ["run", "exec", "probe", "build", "diff", "record", "check", "fuzz", "gate"];

await (QUICK.includes(process.argv[2] ?? "") ? loadQuick().startCommandLine() : import("./main.js"));
