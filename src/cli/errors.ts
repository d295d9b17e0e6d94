import { dirname, join } from "node:path";
import { OracleError, type Diagnostic } from "../contract/errors.js";
import { KIT_FILE, MAIN_FILE } from "../contract/sources.js";
import { diagnosticLine } from "../report/diagnostic-line.js";

/** Prints what a command threw. `DOS_ORACLE_DEBUG` adds the stack. */
export function printError(thrown: unknown): void {
  const { message, diagnostics = [] } = OracleError.from(thrown);
  printDiagnostics(diagnostics);
  process.stderr.write(`dos-oracle: ${message}\n`);
  if (process.env.DOS_ORACLE_DEBUG && thrown instanceof Error) process.stderr.write(`${thrown.stack}\n`);
}

export function printDiagnostics(diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) process.stderr.write(`${diagnosticLine(diagnostic)}\n`);
}

/** An assembler's error, told of the host files that the source at `path` came from. */
export function withSourceNames(thrown: unknown, path: string): unknown {
  if (!(thrown instanceof OracleError && thrown.diagnostics)) return thrown;
  return new OracleError(thrown.code, `"${path}" did not assemble.`, hostDiagnostics(thrown.diagnostics, path));
}

export function hostDiagnostics(diagnostics: Diagnostic[], path: string): Diagnostic[] {
  const hostName = (file: string): string =>
    file === MAIN_FILE ? path : file === KIT_FILE ? file : join(dirname(path), file.replaceAll("\\", "/"));
  return diagnostics.map((diagnostic) => ({
    ...diagnostic,
    file: hostName(diagnostic.file),
    message: diagnostic.message.replaceAll(` ${MAIN_FILE}:`, () => ` ${path}:`),
  }));
}
