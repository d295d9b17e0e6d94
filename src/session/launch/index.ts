import type { Launch } from "../../contract/keys/launch.js";
import type { Reply } from "../reply.js";
import { replyOf } from "../results/reply.js";
import type { Verdict } from "../verdict.js";
import { launchAsShell } from "./as-shell.js";
import { isBootFailure } from "./booting.js";
import { launchDirect } from "./direct.js";
import type { LaunchContext, Launcher, Run } from "./launcher.js";
import { launchAtShell } from "./shell/index.js";

export interface Launched {
  reply: Reply;
  /** A run that completed has none. */
  verdict?: Verdict;
}

const LAUNCHERS: Record<Launch, Launcher> = { shell: launchAtShell, "as-shell": launchAsShell, direct: launchDirect };

/** Runs a request in the way that it asks for, and says what happened. */
export function launch(context: LaunchContext): Launched {
  const run = runLauncher(context);
  return { reply: replyOf(run, context), verdict: run.verdict };
}

export function runLauncher(context: LaunchContext): Run {
  const run = LAUNCHERS[context.request.launch ?? "shell"](context);
  return isBootFailure(run) ? { ...run, machine: context.machine, output: new Uint8Array(), steps: [] } : run;
}
