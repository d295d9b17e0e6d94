/** A line of a NASM listing that NASM acted on, or passed over in a false `%if`. */
export interface Row {
  /** Its own text: within a macro, a line of that macro. */
  statement: string;
  /** The line of a source file that it belongs to. Rows of one macro call share this object. */
  origin: { file: string; line: number; text: string };
  /** From the start of its section, if it has any bytes. */
  offset?: number;
  /** As listed: hex digits, `[...]` and `(...)` around what a linker would fix, `??`, `<rep 4h>`, `<res 10h>`. */
  data: string;
}

/** NASM's columns: the line's number, its offset and data, the depth of includes and macros, and the text. */
const ROW = /^([ \d]{5}\d) (?:([\dA-F]{8}) (.{1,19})| {28})(?: {1,2}<(\d+)>| {0,5}) ?(.*)$/;
const INCLUDE = /^\s*%include\s+["'`](.*?)["'`]/i;
const MACRO_START = /^\s*%i?r?macro\b/i;
const MACRO_END = /^\s*%endm(acro)?\b/i;
const REPEAT_END = /^\s*%endrep\b/i;

/** What one depth of the listing shows: the lines of a file, or the expansion of a call. */
type Frame = { file: string } | { call: Row["origin"] };

export function isNasmListing(lines: string[]): boolean {
  return lines.some((line) => ROW.exec(line)?.[2] !== undefined);
}

/** The listing names no file, so each is taken from the `%include` before its rows. Macro definitions are left out. */
export function listingRows(lines: string[], mainFile: string): Row[] {
  const rows: Row[] = [];
  const frames: Frame[] = [{ file: mainFile }];
  let definitions = 0;
  for (const line of lines) {
    const [, number, offset, data = "", level = "0", statement = ""] = ROW.exec(line) ?? [];
    if (number === undefined) continue;
    if (MACRO_START.test(statement)) definitions += 1;
    // Bytes cannot come from a definition, whatever a false %if may have left unclosed.
    if (offset !== undefined) definitions = 0;
    if (definitions > 0) {
      if (MACRO_END.test(statement)) definitions -= 1;
      continue;
    }
    const depth = Math.min(Number(level), frames.length);
    const parent = rows.at(-1);
    if (depth === frames.length) frames.push(frameUnder(parent, frames.at(-1)!));
    frames.length = depth + 1;
    const frame = frames[depth]!;
    const origin = "call" in frame ? frame.call : originOf(frame.file, Number(number), statement, parent);
    rows.push({
      statement,
      origin,
      data: data.trim().replace(/-$/, ""),
      ...(offset !== undefined && { offset: parseInt(offset, 16) }),
    });
  }
  return rows;
}

function frameUnder(parent: Row | undefined, outer: Frame): Frame {
  if (!parent || REPEAT_END.test(parent.statement)) return outer;
  const file = INCLUDE.exec(parent.statement)?.[1];
  if (file !== undefined) return { file };
  // Also an include whose name comes from a macro: its lines count as the line that included it.
  return { call: parent.origin };
}

/** A line with many bytes takes several rows, of which only the first has its text. */
function originOf(file: string, line: number, statement: string, previous: Row | undefined): Row["origin"] {
  const isContinued = statement === "" && previous?.origin.file === file && previous.origin.line === line;
  return isContinued ? previous.origin : { file, line, text: statement.trim() };
}
