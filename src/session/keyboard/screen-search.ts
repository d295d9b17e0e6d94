import type { Display } from "../../machine/display.js";
import { decodeScreenRow } from "../results/screen-text.js";

/** Looks for a text on the screen again and again. Most looks find the screen as it was, and cost little. */
export class ScreenSearch {
  readonly #display: Display;
  #last: { text: string; codes: Buffer; isFound: boolean } | undefined;

  constructor(display: Display) {
    this.#display = display;
  }

  /** The text may run on from the end of a full row, or have a line end where a row's text ends. */
  finds(text: string): boolean {
    const { rows } = this.#display.text();
    const codes = Buffer.concat(rows);
    if (this.#last?.text === text && this.#last.codes.equals(codes)) return this.#last.isFound;
    const lines = rows.map(decodeScreenRow);
    const shown = text.includes("\n")
      ? lines.join("\n")
      : lines.map((line, row) => line.padEnd(rows[row]!.length)).join("");
    this.#last = { text, codes, isFound: shown.includes(text) };
    return this.#last.isFound;
  }
}
