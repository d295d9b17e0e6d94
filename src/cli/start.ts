#!/usr/bin/env node
import { runQuick } from "../run-quick.js";
import { readPackageJson } from "../support/package-json.js";

/** Those of main-asking.ts. */
const ASKING = ["run", "exec", "probe", "build"];
/** The rest need libraries that are ES modules, and run for long or seldom. */
const QUICK = ["--help", "-h", "diff", "record", "check", "accept", "why", "coverage", "fuzz", "gate"];

const [, , command = ""] = process.argv;
if (command === "--version") console.log(readPackageJson().version);
else if (ASKING.includes(command)) runQuick("asking");
else if (QUICK.includes(command)) runQuick("main");
else void import(new URL("main.js", import.meta.url).href);
