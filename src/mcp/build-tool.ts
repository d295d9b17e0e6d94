import { refusal } from "../contract/errors.js";
import { suiteArgument } from "./arguments.js";
import { textResult } from "./results.js";
import type { Tool } from "./tool.js";

/** For stdio alone: a suite is a folder of this host. */
export const buildSuiteTool: Tool = {
  name: "build_suite",
  title: "Build a suite's candidate",
  description:
    'Runs the "build" commands of a suite, which make the DOS under test, and gives the errors of one that fails. It ' +
    "judges nothing. Every tool that asks the candidate builds first by itself.",
  shape: { suite: suiteArgument },
  changesHost: true,
  async call({ suite: folder }: { suite: string }, signal) {
    const [{ openSuite }, { afterBuild }] = await Promise.all([
      import("../suite/build-and-check.js"),
      import("../suite/build.js"),
    ]);
    const suite = openSuite(folder);
    const { build } = suite.config;
    if (build.length === 0) throw refusal('The suite has no "build". A person can list its commands in oracle.json.');
    return afterBuild(suite, async () => textResult(["The build succeeded:", ...build].join("\n")), signal);
  },
};
