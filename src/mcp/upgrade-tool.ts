import { formatUpgrade, upgradeSuite } from "../upgrade/index.js";
import { suiteArgument } from "./arguments.js";
import { textResult } from "./results.js";
import type { Tool } from "./tool.js";

/** For stdio alone: a suite is a folder of this host. */
export const upgradeSuiteTool: Tool = {
  name: "upgrade_suite",
  title: "Upgrade a suite",
  description: "Brings a suite of an earlier release up to date. A person must commit the result.",
  shape: { suite: suiteArgument },
  changesHost: true,
  call: async ({ suite }: { suite: string }) => textResult(formatUpgrade(await upgradeSuite(suite))),
};
