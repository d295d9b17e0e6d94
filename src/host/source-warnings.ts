import type { Diagnostic } from "../contract/errors.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import { MAIN_FILE } from "../contract/sources.js";

const EXE_MARK = "MZ";
/** The class stops wherever `^` starts again, or a source of many such line ends would take quadratic time. */
const SETS_ORIGIN = /^[^;\r\n\u2028\u2029]*(\borg\b|\bv?start=|probe\.inc)/im;
const NO_ORIGIN: Diagnostic = {
  severity: "warning",
  file: MAIN_FILE,
  line: 0,
  message: 'there is no "org 100h", so labels count from 0, but DOS loads a .COM at 100h. Add it as the first line',
};

/** The assembler's warnings for a request's source. A transcript has none, and NASM only warns of a mistyped macro. */
export async function sourceWarnings(
  oracle: Pick<Oracle, "assemble">,
  { source, includes, kit, encoding }: Request,
  options?: CallOptions,
): Promise<Diagnostic[]> {
  if (source === undefined) return [];
  const { base64, diagnostics } = await oracle.assemble({ source, includes, kit, encoding }, options);
  const isExe = Buffer.from(base64, "base64").toString("latin1", 0, EXE_MARK.length) === EXE_MARK;
  if (isExe || typeof source !== "string" || SETS_ORIGIN.test(source)) return diagnostics;
  // With the added origin the source may fail to assemble, and then there is no warning.
  const placed = await oracle
    .assemble({ source: `org 100h\n${source}`, includes, encoding }, options)
    .catch(() => undefined);
  return placed && placed.base64 !== base64 ? [NO_ORIGIN, ...diagnostics] : diagnostics;
}
