import type { DosFile } from "../../../contract/block.js";
import { DEFAULTS } from "../../../contract/limits.js";
import { PROBE } from "../../../contract/sources.js";
import { mountVolume } from "../../../disk/mount.js";
import { sha256 } from "../../../support/hash.js";
import { isDos1 } from "../../kernel-facts.js";
import { DosCalls } from "../../setup/dos-calls.js";
import { setClock } from "../../setup/clock.js";
import { failedBoot, isBootFailure, noBootSector, setupFailure, type BootFailure } from "../booting.js";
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

type Booted = ShellFacts | BootFailure;

const ABANDONED = failedBoot({ outcome: "timeout", what: "The run was abandoned", advice: "" });

/**
 * Takes the machine there through snapshots, each made from the one before: booted, with files, with a placeholder for
 * the program, and at the EXEC.
 */
export function startOf(context: LaunchContext): Start | BootFailure {
  const { machine, request, files, clock } = context;
  const { program, lines } = request;
  const [line = ""] = lines;
  if (!program || lines.length > 1 || !hasExecPoint(program, line)) return startAtPrompt(context);

  const key = JSON.stringify(["exec", clock, files.sha256, line]);
  const toExec = (watched: LaunchContext): Booted | undefined => {
    const facts = resumeWithPlaceholder(watched, program.path);
    if (!facts || isBootFailure(facts)) return facts;
    const session = sessionAtPrompt(machine, facts, watching(watched, "shell"));
    return runToExec(session, facts, program.path, line) ? facts : undefined;
  };
  // Most probes start from one snapshot, which is worth a file. Many other lines are never seen again.
  const keep = line === PROBE && files.list.length === 0 && clock === DEFAULTS.clock ? "stored" : "if-asked-again";
  const isWatched = watching(context, "shell").length > 0;
  let facts = context.resume(key, () => toExec({ ...context, instruments: [] }), { keep });
  // Only an attempt that is known to succeed is watched, so that instruments see the boot and the shell once.
  if (!facts || (isWatched && isBootFailure(facts))) return startAtPrompt(context);
  if (isWatched) facts = context.resume(key, () => toExec(context), { isWatched }) ?? ABANDONED;
  return isBootFailure(facts) ? facts : { facts, at: "exec", program };
}

function startAtPrompt(context: LaunchContext): Start | BootFailure {
  const { files, request } = context;
  let { program } = request;
  let facts = resumeWithFiles(context);
  if (program && !isBootFailure(facts) && isDos1(facts.kernel)) {
    const key = `${files.sha256} ${program.path} ${sha256(program.bytes)}`;
    facts = resumeWithFiles({ ...context, files: { list: [...files.list, program], sha256: key } });
    program = undefined;
  }
  return isBootFailure(facts) ? facts : { facts, at: "prompt", program };
}

function resumeWithPlaceholder(context: LaunchContext, path: string): Booted | undefined {
  const { machine, files, clock } = context;
  const make = (): Booted | undefined => {
    const facts = resumeWithFiles(context);
    if (isBootFailure(facts)) return facts;
    const session = sessionAtPrompt(machine, facts, watching(context, "boot"));
    return !isDos1(facts.kernel) && createPlaceholder(session, facts, path) ? facts : undefined;
  };
  const key = JSON.stringify(["placeholder", clock, files.sha256, path]);
  return context.resume(key, make, { keep: "if-asked-again", isWatched: watching(context, "boot").length > 0 });
}

/** Takes the machine to the prompt, with the request's clock and files. */
function resumeWithFiles(context: LaunchContext): Booted {
  const { machine, files, clock } = context;
  if (files.list.length === 0 && clock === DEFAULTS.clock) return resumeBooted(context);
  const make = (): Booted => {
    const { booted, left } = bootForFiles(context);
    if (isBootFailure(booted)) return booted;
    const dos = new DosCalls(sessionAtPrompt(machine, booted, watching(context, "boot")));
    const facts = clock === booted.clock.text ? booted : { ...booted, clock: setClock(dos, clock) };
    if (!dos.fault) createFiles(dos, facts, left);
    return setupFailure(dos, booted.bootOutput) ?? facts;
  };
  const isWatched = watching(context, "boot").length > 0;
  // A few files are quickly made again, and many requests have files that no other has.
  const keep = isWorthPreloading(files.list) ? undefined : "if-asked-again";
  return context.resume(JSON.stringify(["files", clock, files.sha256]), make, { keep, isWatched });
}

/** Boots, with those of the files on the disk that are better put there from outside. */
function bootForFiles(context: LaunchContext): { booted: Booted; left: DosFile[] } {
  const { files, clock } = context;
  let left = files.list;
  const booted = isWorthPreloading(left)
    ? boot(context, (disk) => void (left = preloadFiles(disk, left, clock)))
    : resumeBooted(context);
  if (isBootFailure(booted) || !isDos1(booted.kernel) || left.length === 0) return { booted, left };
  // DOS 1 has no handles.
  return { booted: boot(context, (disk) => writeFiles(mountVolume(disk), files.list, clock)), left: [] };
}

function resumeBooted(context: LaunchContext): Booted {
  const isWatched = watching(context, "boot").length > 0;
  return context.resume("prompt", () => boot(context), { keep: "stored", isWatched });
}

function boot(context: LaunchContext, edit?: DiskEdit): Booted {
  if (!context.powerOn(edit)) return noBootSector();
  const keys = context.request.bootInput;
  return bootToPrompt(context.machine, { instruments: watching(context, "boot"), keys });
}
