import type { DosFile } from "../../../contract/block.js";
import { DEFAULTS } from "../../../contract/limits.js";
import { PROBE } from "../../../contract/sources.js";
import { mountVolume } from "../../../disk/mount.js";
import { sha256 } from "../../../support/hash.js";
import { isDos1 } from "../../kernel-facts.js";
import { keysOfInput } from "../../keyboard/keys.js";
import { setClock } from "../../setup/clock.js";
import { BootFailure, noBootSector, settingUp } from "../booting.js";
import { watching, type DiskEdit, type LaunchContext } from "../launcher.js";
import { isWorthPreloading, preloadFiles, writeFiles } from "../preload.js";
import { bootToPrompt } from "./boot.js";
import { createFiles } from "./create-files.js";
import { createPlaceholder, hasExecPoint, runToExec } from "./exec-point.js";
import { sessionAtPrompt, type ShellFacts } from "./facts.js";

/** Where the steps begin: at the prompt, or at the EXEC for the only line. `program` is yet to be put on the disk. */
export interface Start {
  facts: ShellFacts;
  at: "prompt" | "exec";
  program?: DosFile;
}

/** Takes the machine there through snapshots, each made from the one before: booted, with files, with a placeholder for the program, at the EXEC. */
export function startOf(context: LaunchContext): Start {
  const { machine, request, files, clock } = context;
  const { program, lines } = request;
  const [line = ""] = lines;
  const atPrompt = (): Start => {
    const facts = resumeWithFiles(context);
    if (!program || !isDos1(facts.kernel)) return { facts, at: "prompt", program };
    const list = [...files.list, program];
    const withProgram = { list, sha256: `${files.sha256} ${program.path} ${sha256(program.bytes)}` };
    return { facts: resumeWithFiles({ ...context, files: withProgram }), at: "prompt" };
  };
  if (!program || lines.length > 1 || !hasExecPoint(program, line)) return atPrompt();

  const key = JSON.stringify(["exec", clock, files.sha256, line]);
  const toExec = (watched: LaunchContext): ShellFacts | undefined => {
    const facts = resumeWithPlaceholder(watched, program.path);
    const session = facts && sessionAtPrompt(machine, facts, watching(watched, "shell"));
    return session && runToExec(session, facts, program.path, line) ? facts : undefined;
  };
  // Most probes start from one snapshot, which is worth a file. Many other lines are never seen again.
  const keep = line === PROBE && files.list.length === 0 && clock === DEFAULTS.clock ? "stored" : "if-asked-again";
  const isWatched = watching(context, "shell").length > 0;
  // Only an attempt that is known to succeed is watched, so that instruments see the boot and the shell once.
  const unwatched = (): unknown => context.resume(key, () => toExec({ ...context, instruments: [] }), { keep });
  const isReachable = !isWatched || succeeds(unwatched);
  const facts = isReachable ? context.resume(key, () => toExec(context), { keep, isWatched }) : undefined;
  return facts ? { facts, at: "exec", program } : atPrompt();
}

function succeeds(attempt: () => unknown): boolean {
  try {
    return attempt() !== undefined;
  } catch (error) {
    if (error instanceof BootFailure) return false;
    throw error;
  }
}

function resumeWithPlaceholder(context: LaunchContext, path: string): ShellFacts | undefined {
  const { machine, files, clock } = context;
  const make = (): ShellFacts | undefined => {
    const facts = resumeWithFiles(context);
    const session = sessionAtPrompt(machine, facts, watching(context, "boot"));
    return !isDos1(facts.kernel) && createPlaceholder(session, facts, path) ? facts : undefined;
  };
  const key = JSON.stringify(["placeholder", clock, files.sha256, path]);
  return context.resume(key, make, { keep: "if-asked-again", isWatched: watching(context, "boot").length > 0 });
}

/** At the prompt, with the request's clock and files. */
function resumeWithFiles(context: LaunchContext): ShellFacts {
  const { machine, files, clock } = context;
  if (files.list.length === 0 && clock === DEFAULTS.clock) return resumeBooted(context);
  const make = (): ShellFacts => {
    const { facts: booted, left } = bootForFiles(context);
    const session = sessionAtPrompt(machine, booted, watching(context, "boot"));
    return settingUp(session, booted.bootOutput, () => {
      const facts = clock === booted.clock.text ? booted : { ...booted, clock: setClock(session, clock) };
      createFiles(session, facts, left);
      return facts;
    });
  };
  const isWatched = watching(context, "boot").length > 0;
  return context.resume(JSON.stringify(["files", clock, files.sha256]), make, { isWatched });
}

/** Boots, with those of the files on the disk that are better put there from outside. */
function bootForFiles(context: LaunchContext): { facts: ShellFacts; left: DosFile[] } {
  const { files, clock } = context;
  let left = files.list;
  const facts = isWorthPreloading(left)
    ? boot(context, (disk) => void (left = preloadFiles(disk, left, clock)))
    : resumeBooted(context);
  if (!isDos1(facts.kernel) || left.length === 0) return { facts, left };
  // DOS 1 has no handles.
  return { facts: boot(context, (disk) => writeFiles(mountVolume(disk), files.list, clock)), left: [] };
}

function resumeBooted(context: LaunchContext): ShellFacts {
  const isWatched = watching(context, "boot").length > 0;
  return context.resume("prompt", () => boot(context), { keep: "stored", isWatched });
}

function boot(context: LaunchContext, edit?: DiskEdit): ShellFacts {
  if (!context.powerOn(edit)) throw noBootSector();
  const keys = keysOfInput(context.request.bootInput);
  return bootToPrompt(context.machine, { instruments: watching(context, "boot"), keys });
}
