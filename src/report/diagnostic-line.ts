import type { Diagnostic } from "../contract/errors.js";

/** In the form that editors and terminals can follow to the line. */
export function diagnosticLine({ file, line, severity, message }: Diagnostic): string {
  return `${file}${line > 0 ? `:${line}` : ""}: ${severity}: ${message}`;
}
