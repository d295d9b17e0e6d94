/** `requestSha256` as releases 0.1.0 and 0.2.0 made it. test/upgrade/format-1-hashes.jsonl has samples of theirs. */
import type { ReadSource } from "../../assembler/files.js";
import { sourceIdentity } from "../../assembler/identity.js";
import type { DosFile } from "../../contract/block.js";
import type { AssembledRequest, Content } from "../../contract/request.js";
import { dosEntry, dosPath } from "../../disk/names.js";
import { hashDrive } from "../../engine/job/request-hash-drive.js";
import { sha256, sha256OfJson } from "../../support/hash.js";
import { contentBytes } from "../../support/text.js";
import { hashInput } from "./key-codes.js";
import { guessText, oldBytesForDos, oldSourceText } from "./text.js";

const TABLES = ["mcb", "psp", "sft", "cds", "dpb", "devices", "vectors", "disk"] as const;
const DEFAULT_LOAD_SEGMENT = 0x2000;

/** Format 1 hashes a program's name with `C:\` before it if it starts like one of these. */
const SHELL_WORD =
  /^(ALIAS|APPEND|ASSIGN|BEEP|BREAK|CALL|CD|CDD|CHCP|CHDIR|CLS|COPY|CTTY|DATE|DEL|DELQ|DIR|DIRS|DOSKEY|ECHO|ERA|ERAQ|ERASE|EXIT|FOR|GOSUB|GOTO|HILOAD|HISTORY|IDLE|IF|LFNFOR|LH|LOADFIX|LOADHIGH|MD|MEMORY|MKDIR|MORE|PATH|PAUSE|POPD|PROMPT|PUSHD|RD|REM|REN|RENAME|RETURN|RMDIR|SET|SHIFT|SUBST|SWITCH|TIME|TRUENAME|TYPE|VER|VERIFY|VOL|WHICH)\W|^@/;

export const readOldSource: ReadSource = (_file, content) =>
  oldSourceText(typeof content === "string" ? content : guessText(Buffer.from(content.base64, "base64")));

export function format1Hash(request: AssembledRequest, fixtures: DosFile[] = []): string {
  const { commands = [], program, source, includes, args = "", configSys } = request;
  const name = program ? dosPath(program.name) : source === undefined ? undefined : "PROBE.COM";
  const start = name === undefined ? [] : [`${SHELL_WORD.test(name) ? "C:\\" : ""}${name}${args && " "}${args}`];
  return sha256OfJson({
    lines: [...commands, ...start],
    input: hashInput(request.input ?? ""),
    collect: (request.collect ?? []).map(normalPattern),
    timeLimitMs: request.timeLimitMs ?? 10_000,
    trace: Boolean(request.trace),
    screen: Boolean(request.screen),
    screenshot: Boolean(request.screenshot),
    clock: request.clock ?? "1992-01-01T00:00:00",
    program: program ? sha256(oldBytesForDos(program.name, Buffer.from(program.base64, "base64"))) : null,
    source: source === undefined ? null : sourceIdentity(source, includes, readOldSource),
    files: hashListing(
      request.files,
      fixtures.filter(({ path }) => path !== name),
    ),
    bootFiles: hashListing(request.bootFiles),
    configSys: configSys === undefined ? null : sha256(contentBytes(configSys, '"configSys"')),
    ...keysOfSecondRelease(request),
  });
}

/** Each counted only if it was not at its default. */
function keysOfSecondRelease(request: AssembledRequest): object {
  const { launch = "shell", loadSegment = DEFAULT_LOAD_SEGMENT, printer = "online", inspect = [] } = request;
  const bootInput = [request.bootInput ?? []].flat().filter(Boolean);
  const serialInput = contentBytes(request.serialInput ?? "", '"serialInput"');
  const drives = Object.entries(request.drives ?? {}).map(([name, drive]) => [name, drive && hashDrive(drive)]);
  return {
    ...(launch !== "shell" && { launch }),
    ...(loadSegment !== DEFAULT_LOAD_SEGMENT && { loadSegment }),
    ...(printer !== "online" && { printer }),
    ...(inspect.length > 0 && { inspect: TABLES.filter((table) => inspect.includes(table)) }),
    ...(bootInput.length > 0 && { bootInput: hashInput(bootInput) }),
    ...(serialInput.length > 0 && { serialInput: sha256(serialInput) }),
    ...(drives.length > 0 && { drives: Object.fromEntries(drives) }),
  };
}

function hashListing(own: Record<string, Content> = {}, fixtures: DosFile[] = []): string {
  const files = new Map(fixtures.map(({ path, bytes }) => [path, bytes]));
  for (const [name, content] of Object.entries(own)) files.set(dosEntry(name), contentBytes(content, `"${name}"`));
  const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
  return sha256(sorted.map(([path, bytes]) => `${sha256(bytes)} ${path}\n`).join(""));
}

/** One spelling of a wildcard: upper case, backslashes, no `C:\`, and `*.*` after a folder. */
function normalPattern(pattern: string): string {
  const names = pattern
    .replace(/^C:/i, "")
    .normalize()
    .replace(/[a-zäåæçéñöü]+/g, (letters) => letters.toUpperCase())
    .split(/[\\/]/)
    .filter((name) => name !== "" && name !== ".");
  if (names.length === 0 || /[\\/]$/.test(pattern) || names.at(-1) === "**") names.push("*.*");
  return names.join("\\");
}
