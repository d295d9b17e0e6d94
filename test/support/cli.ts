import { execaNode, type Options, type ResultPromise } from "execa";
import { packagePath } from "../../src/support/paths.js";

export const CLI = packagePath("dist", "cli.js");

const AS_A_USER_SEES_IT = { reject: false, stripFinalNewline: false } as const;
/** Node 20.5 cannot require an ES module, so the bundles of dist/quick/ must never try. */
const AS_THE_OLDEST_NODE = ["--no-experimental-require-module"].filter((flag) =>
  process.allowedNodeEnvironmentFlags.has(flag),
);

/** Runs the built command line. A failure is a result like any other. */
export function cli(
  args: string[],
  options: Pick<Options, "cwd" | "env"> = {},
): ResultPromise<typeof AS_A_USER_SEES_IT> {
  return execaNode(CLI, args, { ...options, ...AS_A_USER_SEES_IT, nodeOptions: AS_THE_OLDEST_NODE });
}
