import type { Launch } from "../../contract/keys/launch.js";
import type { Reply } from "../reply.js";
import { replyOf } from "../results/reply.js";
import { launchAsShell } from "./as-shell.js";
import { isBootFailure } from "./booting.js";
import { launchDirect } from "./direct.js";
import type { LaunchContext, Launcher, Run } from "./launcher.js";
import { launchAtShell } from "./shell/index.js";

const LAUNCHERS: Record<Launch, Launcher> = { shell: launchAtShell, "as-shell": launchAsShell, direct: launchDirect };

/** Runs a request in the way that it asks for, and says what happened. */
export function launch(context: LaunchContext): Reply {
  return replyOf(runLauncher(context), context.request, context.instruments);
}

export function runLauncher(context: LaunchContext): Run {
  const run = LAUNCHERS[context.request.launch ?? "shell"](context);
  return isBootFailure(run) ? { ...run, machine: context.machine, output: new Uint8Array(), steps: [] } : run;
}
