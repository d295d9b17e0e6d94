import { sourceReader } from "../../assembler/files.js";
import { sourceIdentity } from "../../assembler/identity.js";
import type { BootDisk, DosFile } from "../../contract/block.js";
import type { Experiment } from "../../contract/experiment.js";
import type { ForcedJump } from "../../contract/jumps.js";
import { refusal, tooLarge } from "../../contract/errors.js";
import { actionsOf } from "../../contract/input.js";
import { DEFAULTS, LIMITS } from "../../contract/limits.js";
import type { AssembleRequest, AssembledRequest, CheckedRequest, Request } from "../../contract/request.js";
import { PROBE } from "../../contract/sources.js";
import { dosPath } from "../../disk/names.js";
import { programBytes } from "../../host/editor-text.js";
import type { Overlay } from "../../host/overlay.js";
import { cutShort } from "../../support/cut-short.js";
import { sha256 } from "../../support/hash.js";
import { contentBytes, encodeCp437 } from "../../support/text.js";
import { collectPatterns } from "./collect-patterns.js";
import { fileSet, type FileSet } from "./file-set.js";
import { requestSha256 } from "./request-hash.js";

/** A request that has been checked, as plain data for a worker. */
export interface Job {
  disk: BootDisk;
  bootFiles: FileSet;
  configSys?: Uint8Array;
  addConfigSys?: Uint8Array;
  clock: string;
  files: FileSet;
  /** Assembled to become the request's program. */
  source?: AssembleRequest;
  request: CheckedRequest;
  experiment?: Experiment;
  forced?: ForcedJump;
  /** Whether C: is wanted as it is after a completed run. */
  keepsDisk?: boolean;
  requestSha256: string;
}

/** Words that a shell takes for its own command, even with an extension after them. */
const BUILT_IN =
  /^(ALIAS|APPEND|ASSIGN|BEEP|BREAK|CALL|CD|CDD|CHCP|CHDIR|CLS|COPY|CTTY|DATE|DEL|DELQ|DIR|DIRS|DOSKEY|ECHO|ERA|ERAQ|ERASE|EXIT|FOR|GOSUB|GOTO|HILOAD|HISTORY|IDLE|IF|LFNFOR|LH|LOADFIX|LOADHIGH|MD|MEMORY|MKDIR|MORE|PATH|PAUSE|POPD|PROMPT|PUSHD|RD|REM|REN|RENAME|RETURN|RMDIR|SET|SHIFT|SUBST|SWITCH|TIME|TRUENAME|TYPE|VER|VERIFY|VOL|WHICH)\W|^@/;

/** Only a key that needs preparing is named here. Any other reaches the engine as given, in `Job.request`. */
export function createJob(given: AssembledRequest, disk: BootDisk, overlay?: Overlay): Job {
  const { image, files, bootFiles, configSys, addConfigSys, clock = DEFAULTS.clock, source, includes, ...rest } = given;
  const program = programOf(given);
  const started = program ?? (source === undefined ? undefined : { path: PROBE, bytes: new Uint8Array() });
  const lines = [...(given.commands ?? []), ...(started ? [commandFor(disk, started.path, given.args)] : [])];
  lines.forEach(checkLine);
  const setup = {
    disk,
    files: fileSet("files", files, overlay, started),
    bootFiles: fileSet("bootFiles", bootFiles),
    configSys: configSys === undefined ? undefined : contentBytes(configSys, '"configSys"'),
    addConfigSys: addConfigSys === undefined ? undefined : contentBytes(addConfigSys, '"addConfigSys"'),
    clock,
    ...(source !== undefined && { source: { source, includes, kit: given.kit, encoding: given.encoding } }),
  };
  const input = actionsOf(given.input);
  const request: CheckedRequest = {
    ...rest,
    program,
    lines,
    input,
    bootInput: actionsOf(given.bootInput),
    collect: collectPatterns(given, input, disk),
    timeLimitMs: given.timeLimitMs ?? DEFAULTS.timeLimitMs,
  };
  const listing = (set: FileSet): string | undefined => (set.list.length > 0 ? set.sha256 : undefined);
  const hash = requestSha256(given, {
    program: program && { path: program.path, sha256: sha256(program.bytes) },
    source: source === undefined ? undefined : sourceIdentity(source, includes, sourceReader(given.encoding)),
    files: listing(setup.files),
    bootFiles: listing(setup.bootFiles),
    collect: request.collect.length > 0 ? request.collect : undefined,
  });
  return { ...setup, request, requestSha256: hash };
}

function programOf({ program, encoding }: Request): DosFile | undefined {
  if (!program) return undefined;
  const path = dosPath(program.name);
  if (!/\.(COM|EXE|BAT)$/.test(path)) {
    throw refusal(`DOS cannot run "${program.name}". Name it .COM, .EXE or .BAT.`);
  }
  return { path, bytes: programBytes(path, Buffer.from(program.base64, "base64"), encoding) };
}

function commandFor({ isFloppy }: BootDisk, path: string, args = ""): string {
  const root = isFloppy ? "A:\\" : "C:\\";
  return `${BUILT_IN.test(path) ? root : ""}${path}${args && " "}${args}`;
}

function checkLine(line: string): void {
  const shown = JSON.stringify(cutShort(line, 40));
  const bytes = encodeCp437(line, `The command ${shown}`);
  if (bytes.length > LIMITS.commandLength) {
    const message = `The command ${shown} has ${bytes.length} characters, over DOS's limit of ${LIMITS.commandLength}. Shorten it.`;
    throw tooLarge(message);
  }
  if (bytes.some((byte) => (byte < 0x20 && byte !== 0x09) || byte === 0x7f)) {
    const message = `The command ${shown} has a line end or another control character. Give each line as a command of its own, and keys as "input".`;
    throw refusal(message);
  }
}
