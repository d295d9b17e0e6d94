import { OracleError, type Diagnostic } from "../contract/errors.js";
import { MAIN_FILE } from "../contract/sources.js";
import { decodeCp437 } from "../support/text.js";

export const MAX_DIAGNOSTICS = 20;
const MAX_MESSAGE_LENGTH = 300;

const MESSAGE_LINE = /^(.*?)(?::(\d+))?: (warning|error|fatal): (.*)$/;
const LAST_WORDS = /^(?:critical|panic): (.*?(?::\d+)?): /;
const MACRO_LINE = /^(.*?:\d+): \.\.\. from macro `(.*)' defined here$/;
const NAMES_A_FILE = /unable to [a-z ]+ file `/;

/** NASM repeats the bytes that it was given: a file's name is UTF-8, and any other part of a source is code page 437. */
const fromName = (bytes: string): string => Buffer.from(bytes, "latin1").toString();
const fromSource = (bytes: string): string => decodeCp437(Buffer.from(bytes, "latin1"));

/** Reads what NASM printed. A message from inside a macro is placed at the call, and names the macro called. */
export function parseDiagnostics(printed: Buffer): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  let last: Diagnostic | undefined;
  for (const whole of printed.toString("latin1").split(/\r?\n/)) {
    const text = whole.slice(0, MAX_MESSAGE_LENGTH);
    const [, where = "", macro] = MACRO_LINE.exec(text) ?? [];
    if (last && macro) last.message += ` (in macro ${fromSource(macro)}, ${fromName(where)})`;
    const [, file, line, kind, message] = MESSAGE_LINE.exec(text.replace(LAST_WORDS, "$1: fatal: ")) ?? [];
    last = undefined;
    if (message === undefined) continue;
    const severity = kind === "warning" ? kind : "error";
    last = {
      severity,
      file: file === "nasm" ? MAIN_FILE : fromName(file!),
      line: Number(line ?? 0),
      message: explained(NAMES_A_FILE.test(message) ? fromName(message) : fromSource(message)),
    };
    diagnostics.push(last);
  }
  return diagnostics;
}

/** Without repeats, errors first, and capped, with a last entry that counts the rest. */
export function tidy(diagnostics: Diagnostic[]): Diagnostic[] {
  const distinct = new Map<string, Diagnostic>();
  for (const diagnostic of diagnostics) {
    const key = `${diagnostic.file}:${diagnostic.line}:${diagnostic.message.split(" (in macro ")[0]}`;
    if (!distinct.has(key)) distinct.set(key, diagnostic);
  }
  const sorted = [...distinct.values()].sort((a, b) => a.severity.localeCompare(b.severity));
  const next = sorted[MAX_DIAGNOSTICS];
  if (!next) return sorted;
  const message = `${sorted.length - MAX_DIAGNOSTICS} more messages are left out`;
  return [...sorted.slice(0, MAX_DIAGNOSTICS), { severity: next.severity, file: MAIN_FILE, line: 0, message }];
}

export function assemblyFailed(found: Diagnostic[]): OracleError {
  const diagnostics = tidy(found);
  const { file, line, message } = diagnostics[0]!;
  const where = line ? `${file}:${line}` : file;
  return new OracleError("assembly-failed", `The source did not assemble. ${where}: ${message}`, diagnostics);
}

/** An error of the source as a whole. */
export function generalError(message: string): Diagnostic {
  return { severity: "error", file: MAIN_FILE, line: 0, message };
}

function explained(message: string): string {
  // NASM meets some sources, such as an empty %rep in another, with a failed assertion about its own insides.
  if (/^assertion .* failed at /.test(message))
    return `NASM cannot handle this line (${message}). Write it another way`;
  return message === "short jump is out of range" ? `${message}. Use a near jump: DEC CX and JNZ for LOOP` : message;
}
