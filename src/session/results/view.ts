import type { Checkpoint, Screen } from "../../contract/transcript.js";
import type { Machine } from "../../machine/machine.js";
import { screenshot } from "../../machine/screenshot.js";
import { decodeScreenRow } from "./screen-text.js";

export function screenOf({ display }: Machine): Screen {
  const { rows, cursor } = display.text();
  return { lines: rows.map(decodeScreenRow), cursor };
}

export function screenshotOf({ display }: Machine): { base64: string } {
  return { base64: screenshot(display).toString("base64") };
}

/** The screen, with a picture if the mode is graphical. */
export function viewOf(machine: Machine): Omit<Checkpoint, "name"> {
  return { screen: screenOf(machine), ...(machine.display.isGraphical && { screenshot: screenshotOf(machine) }) };
}
