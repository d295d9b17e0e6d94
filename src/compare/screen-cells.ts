import { createRequire } from "node:module";
import type pngjs from "pngjs";
import type { ScreenPair, ShownScreen } from "../contract/case-details.js";
import { BACKGROUND, attributesOfRow } from "../contract/colors.js";

type Cells = Pick<ScreenPair, "columns" | "rows" | "marks">;
type Picture = Pick<pngjs.PNG, "width" | "height" | "data">;

const TEXT_COLUMNS = 80;
/** A character is 8 or 9 pixels wide, so the picture of a mode with 40 columns is at most so wide. */
const NARROW = { pixels: 360, columns: 40 };
const CELL_PIXELS = 8;
const PIXEL_BYTES = 4;
const NONE: ShownScreen = { lines: [] };

/**
 * Finds the cells in which two screens differ. `masked` has each after the masks: a row that is the same
 * there has no mark.
 */
export function compareScreens(
  reference: ShownScreen | undefined,
  candidate: ShownScreen | undefined,
  masked?: ShownScreen[],
): Omit<ScreenPair, "name"> {
  const sides = [reference, candidate].filter((side) => side !== undefined);
  const pictures = sides.flatMap(({ png }) => (png ? decode(png) : []));
  const isText = sides.some(({ lines }) => lines.length > 0) || pictures.length === 0;
  const isNarrow = pictures.length > 0 && pictures.every(({ width }) => width <= NARROW.pixels);
  const cells = isText ? textCells(sides, isNarrow ? NARROW.columns : TEXT_COLUMNS, masked) : pixelCells(pictures);
  return { reference, candidate, ...cells };
}

function textCells([a = NONE, b = a]: ShownScreen[], leastColumns: number, masked?: ShownScreen[]): Cells {
  const columns = Math.max(leastColumns, ...[...a.lines, ...b.lines].map((line) => line.length));
  const rows = Array.from({ length: Math.max(a.lines.length, b.lines.length, 1) }, (_, row) => {
    const [left, right] = [a, b].map((screen) => cellsOfRow(screen, row, columns));
    const [maskedLeft, maskedRight] = (masked ?? [a, b]).map(({ lines, colors = [] }) =>
      JSON.stringify([lines[row], colors.filter((change) => change.row === row)]),
    );
    return left!.map((cell, column) => maskedLeft !== maskedRight && cell !== right![column]);
  });
  return markCells(columns, rows.length, (row, column) => rows[row]![column]!);
}

/** What each cell shows: its character and its colours. A blank has only a background. */
function cellsOfRow({ lines, colors }: ShownScreen, row: number, columns: number): string[] {
  return attributesOfRow(colors, row, columns).map((attribute, column) => {
    const character = lines[row]?.[column] ?? " ";
    return character + (character.trim() ? attribute : attribute & BACKGROUND);
  });
}

function pixelCells(pictures: Picture[]): Cells {
  const [a, b = a] = pictures as [Picture, Picture?];
  const strip = ({ width, data }: Picture, y: number, x: number): Buffer =>
    data.subarray((y * width + x) * PIXEL_BYTES, (y * width + Math.min(x + CELL_PIXELS, width)) * PIXEL_BYTES);
  const differs = (row: number, column: number): boolean => {
    if (a.width !== b.width || a.height !== b.height) return true;
    for (let y = row * CELL_PIXELS; y < (row + 1) * CELL_PIXELS; y++)
      if (!strip(a, y, column * CELL_PIXELS).equals(strip(b, y, column * CELL_PIXELS))) return true;
    return false;
  };
  return markCells(a.width / CELL_PIXELS, a.height / CELL_PIXELS, differs);
}

/** A picture's last row or column may be part of a cell. */
function markCells(columns: number, rows: number, differs: (row: number, column: number) => boolean): Cells {
  const marks: Cells["marks"] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      if (!differs(row, column)) continue;
      const last = marks.at(-1);
      if (last?.[0] === row && last[1] + last[2] === column) last[2]++;
      else marks.push([row, column, 1]);
    }
  }
  return { columns, rows, marks };
}

function decode(base64: string): Picture {
  const { PNG } = createRequire(import.meta.url)("pngjs") as typeof pngjs;
  return PNG.sync.read(Buffer.from(base64, "base64"));
}
