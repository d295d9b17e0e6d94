/**
 * `provenance.requestSha256`. Recordings hold it, so a request's hash never changes: this file depends on the public
 * request alone, and test/engine/request-hashes.jsonl holds it to the hashes that 0.1.0 gave.
 */
import { isDeepStrictEqual } from "node:util";
import { sourceReader } from "../../assembler/files.js";
import { sourceIdentity } from "../../assembler/identity.js";
import type { Fingerprints } from "../../contract/keys/define.js";
import { KEY_LIST } from "../../contract/keys/index.js";
import type { Request } from "../../contract/request.js";
import { sha256, sha256OfJson } from "../../support/hash.js";
import { contentBytes } from "../../support/text.js";
import { hashDrive } from "./request-hash-drive.js";
import { hashInput } from "./request-hash-input.js";

/** The request's files as they are on C:, with the overlay's. Passed in so that no file is decoded and hashed twice. */
export interface HashedFiles {
  program?: { path: string; bytes: Uint8Array };
  files: readonly { path: string; sha256: string }[];
  bootFiles: readonly { path: string; sha256: string }[];
}

/** What format 1 hashes for an absent key, whatever the defaults may become. */
const ABSENT = { clock: "1992-01-01T00:00:00", timeLimitMs: 10_000 };

/** Format 1 hashes a program's name with `C:\` before it if it starts like one of these. */
const SHELL_WORD =
  /^(ALIAS|APPEND|ASSIGN|BEEP|BREAK|CALL|CD|CDD|CHCP|CHDIR|CLS|COPY|CTTY|DATE|DEL|DELQ|DIR|DIRS|DOSKEY|ECHO|ERA|ERAQ|ERASE|EXIT|FOR|GOSUB|GOTO|HILOAD|HISTORY|IDLE|IF|LFNFOR|LH|LOADFIX|LOADHIGH|MD|MEMORY|MKDIR|MORE|PATH|PAUSE|POPD|PROMPT|PUSHD|RD|REM|REN|RENAME|RETURN|RMDIR|SET|SHIFT|SUBST|SWITCH|TIME|TRUENAME|TYPE|VER|VERIFY|VOL|WHICH)\W|^@/;

const FINGERPRINTS: Fingerprints = {
  content: (content) => sha256(contentBytes(content, "The text")),
  drive: hashDrive,
  input: hashInput,
};

export function requestSha256(request: Request, files: HashedFiles): string {
  return sha256OfJson({ ...laterKeys(request), ...format1Keys(request, files) });
}

function format1Keys(request: Request, { program, files, bootFiles }: HashedFiles): object {
  const { commands = [], source, includes, args = "", configSys } = request;
  const name = program?.path ?? (source === undefined ? undefined : "PROBE.COM");
  const start = name === undefined ? [] : [`${SHELL_WORD.test(name) ? "C:\\" : ""}${name}${args && " "}${args}`];
  return {
    lines: [...commands, ...start],
    input: hashInput(request.input ?? ""),
    collect: (request.collect ?? []).map(normalPattern),
    timeLimitMs: request.timeLimitMs ?? ABSENT.timeLimitMs,
    trace: Boolean(request.trace),
    screen: Boolean(request.screen),
    screenshot: Boolean(request.screenshot),
    clock: request.clock ?? ABSENT.clock,
    program: program ? sha256(program.bytes) : null,
    source: source === undefined ? null : sourceIdentity(source, includes, sourceReader(request.encoding)),
    files: hashListing(files),
    bootFiles: hashListing(bootFiles),
    configSys: configSys === undefined ? null : FINGERPRINTS.content(configSys),
  };
}

/** Each by the rule in its declaration. A request that uses none of them has the hash that it had before. */
function laterKeys(request: Request): object {
  const parts = KEY_LIST.flatMap(([name, { hash, default: unset }]) => {
    const value = request[name];
    if (hash === "format-1" || hash === "never" || value === undefined || isDeepStrictEqual(value, unset)) return [];
    const part = hash === "value" ? value : hash(value, FINGERPRINTS);
    return part === undefined ? [] : [[name, part] as const];
  });
  return Object.fromEntries(parts);
}

function hashListing(files: HashedFiles["files"]): string {
  const sorted = [...files].sort((a, b) => (a.path < b.path ? -1 : 1));
  return sha256(sorted.map((file) => `${file.sha256} ${file.path}\n`).join(""));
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
