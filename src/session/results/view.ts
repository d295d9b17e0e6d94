import { BACKGROUND, GREY_ON_BLACK } from "../../contract/colors.js";
import type { Checkpoint, Screen } from "../../contract/transcript.js";
import type { Machine } from "../../machine/machine.js";
import { screenshot } from "../../machine/screenshot.js";
import { decodeScreenRow } from "./screen-text.js";

const BLANKS = [0x00, 0x20, 0xff];

export function screenOf({ display }: Machine): Screen {
  const { rows, cursor } = display.text();
  return { lines: rows.map(decodeScreenRow), cursor };
}

export function screenshotOf({ display }: Machine): { base64: string } {
  return { base64: screenshot(display).toString("base64") };
}

/** The screen, with a picture if the mode is graphical, or else with any colours. */
export function viewOf(machine: Machine): Omit<Checkpoint, "name"> {
  const screen = screenOf(machine);
  if (machine.display.isGraphical) return { screen, screenshot: screenshotOf(machine) };
  const colors = colorsOf(machine);
  return { screen, ...(colors.length > 0 && { colors }) };
}

/** A blank shows only its background, so it changes the colour only if it changes that. */
function colorsOf({ display }: Machine): NonNullable<Checkpoint["colors"]> {
  const { cells, columns, rows } = display.page();
  const changes = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0, shown = GREY_ON_BLACK; column < columns; column++) {
      const at = 2 * (row * columns + column);
      const [code = 0, given = 0] = [cells[at], cells[at + 1]];
      const attribute = BLANKS.includes(code) ? (given & BACKGROUND) | (shown & ~BACKGROUND) : given;
      if (attribute !== shown) changes.push({ row, column, attribute });
      shown = attribute;
    }
  }
  return changes;
}
