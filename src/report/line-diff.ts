import { structuredPatch, type StructuredPatchHunk } from "diff";

const CONTEXT = 2;
/** Finding the shortest edit costs lines times edits. Past these, windows of lines are compared by position. */
const MAX_LINES = 40_000;
const MAX_EDITS = 600;
const WINDOW_LINES = 16;
const WIDTH = 200;
const LEAD = 40;

/** Hunks as in a unified diff, each with `title` after its numbers. The lines must be printable already. */
export function* diffLineLists(title: string, a: string[], b: string[]): Iterable<string> {
  for (const { oldStart, oldLines, newStart, newLines, lines } of findHunks(a, b)) {
    yield `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@ ${title}`.trimEnd();
    const column = firstDifferentColumn(lines);
    for (const line of lines) yield line.charAt(0) + clip(line.slice(1), column);
  }
}

function* findHunks(a: string[], b: string[]): Iterable<StructuredPatchHunk> {
  const whole = a.length + b.length <= MAX_LINES ? hunksOf(a, b, 0) : undefined;
  if (whole) return yield* whole;
  for (let start = 0; start < Math.max(a.length, b.length); start += WINDOW_LINES) {
    const [left, right] = [a.slice(start, start + WINDOW_LINES), b.slice(start, start + WINDOW_LINES)];
    if (left.length === right.length && left.every((line, index) => line === right[index])) continue;
    yield* hunksOf(left, right, start) ?? [];
  }
}

/** Undefined if the two need too many edits. `skipped` lines came before these. */
function hunksOf(a: string[], b: string[], skipped: number): StructuredPatchHunk[] | undefined {
  const text = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");
  const patch = structuredPatch("", "", text(a), text(b), "", "", { context: CONTEXT, maxEditLength: MAX_EDITS });
  return patch?.hunks.map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + skipped,
    newStart: hunk.newStart + skipped,
  }));
}

function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

function firstDifferentColumn(lines: string[]): number {
  const [a = "", b = ""] = ["-", "+"].map((sign) => lines.find((line) => line.startsWith(sign))?.slice(1));
  let column = 0;
  while (column < a.length && a[column] === b[column]) column++;
  return column;
}

/** Of a very long line, the part around `column`. */
function clip(line: string, column: number): string {
  if (line.length <= WIDTH) return line;
  const start = column < WIDTH - LEAD || column > line.length ? 0 : column - LEAD;
  const end = start + WIDTH;
  return `${start > 0 ? `…(${start} characters)…` : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
}
