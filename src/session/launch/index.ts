import type { Launch } from "../../contract/keys/launch.js";
import type { Reply } from "../reply.js";
import { replyOf } from "../results/reply.js";
import { launchAsShell } from "./as-shell.js";
import { BootFailure } from "./booting.js";
import { launchDirect } from "./direct.js";
import type { LaunchContext, Launcher, Run } from "./launcher.js";
import { launchAtShell } from "./shell/index.js";

const LAUNCHERS: Record<Launch, Launcher> = { shell: launchAtShell, "as-shell": launchAsShell, direct: launchDirect };

/** Runs a request in the way that it asks for, and says what happened. */
export function launch(context: LaunchContext): Reply {
  return replyOf(runOrFail(context), context.request, context.instruments);
}

function runOrFail(context: LaunchContext): Run {
  try {
    return LAUNCHERS[context.request.launch ?? "shell"](context);
  } catch (error) {
    if (!(error instanceof BootFailure)) throw error;
    const { verdict, bootOutput } = error;
    return { machine: context.machine, output: new Uint8Array(), steps: [], verdict, bootOutput };
  }
}
