import type { Effects } from "../../contract/effects.js";
import { BDA, TELETYPE } from "../../machine/bios/data-area.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import { decodeScreenRow } from "../../session/results/screen-text.js";
import { asBuffer } from "../../support/text.js";

const CODE = { bell: 0x07, backspace: 0x08, lineFeed: 0x0a, carriageReturn: 0x0d, escape: 0x1b, space: 0x20 };
const VIDEO = { setMode: 0x00, scrollUp: 0x06, scrollDown: 0x07, write: 0x09, writeCharacter: 0x0a, writeString: 0x13 };
const ERASING = [VIDEO.setMode, VIDEO.scrollUp, VIDEO.scrollDown];
/** In AL of AH=13h. */
const HAS_ATTRIBUTES = 2;
/** ESC [ 2 J clears the screen. */
const CLEAR = { last: "J".charCodeAt(0), length: 4 };
const BLINK = 0x80;
const DEFAULT_COLUMNS = 80;
/** A program that redraws its screen without end is followed this far. */
const MAX_ERASED_ROWS = 100_000;
const MAX_DRAWN = 1_000_000;

/**
 * Takes down each row of text as it leaves the screen, and at the end holds the rows against the output. Rows are kept as
 * Latin-1 text of their character codes.
 */
export class ScreenHistory {
  readonly #machine: Machine;
  /** The rows that scrolled off the top, or that are there at the end. */
  readonly #shown = new Set<string>();
  /** The rows that were there when something was about to erase them. */
  readonly #erased = new Set<string>();
  /** A graphics mode has no rows to read. These are the characters that the BIOS drew, and how much output there was. */
  readonly #drawn: { codes: number[]; outputLengths: number[] } = { codes: [], outputLengths: [] };
  #sinceEscape = Infinity;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** Runs before a byte of output is drawn. */
  onPrint(byte: number): void {
    const { display } = this.#machine;
    this.#sinceEscape = byte === CODE.escape ? 1 : this.#sinceEscape + 1;
    if (byte === CLEAR.last && this.#sinceEscape <= CLEAR.length) this.#keepAll(this.#erased);
    if (display.isGraphical) return;
    const { cells, columns, rows, row, column } = display.page();
    const mayScroll = row >= rows - 1 && (byte === CODE.lineFeed || column >= columns - 1);
    if (mayScroll) this.#shown.add(textOf(cells, 0, columns));
  }

  /** Runs at the BIOS's video service. A console driver scrolls in a way of its own, and `onPrint` has seen to that. */
  onVideoCall(isByDriver: boolean, outputLength: number): void {
    const { display, registers } = this.#machine;
    if (!isByDriver && ERASING.includes(registers.ax >> 8)) this.#keepAll(this.#erased);
    if (!display.isGraphical || this.#drawn.codes.length > MAX_DRAWN) return;
    for (const code of this.#charactersDrawn()) {
      this.#drawn.codes.push(code);
      this.#drawn.outputLengths.push(outputLength);
    }
  }

  /** Runs between two steps, when the shell's prompt has been taken out of the output. */
  onStep(outputLength: number): void {
    this.#dropPrompt(outputLength);
    this.#keepAll(this.#erased);
  }

  finish(output: Uint8Array): NonNullable<Effects["screen"]> {
    this.#dropPrompt(output.length);
    this.#keepAll(this.#shown);
    const columns = this.#machine.memory.byte(BDA.columns) || DEFAULT_COLUMNS;
    for (const row of rowsOf(this.#drawn.codes, columns)) this.#shown.add(row);
    const printed = rowsOf(output, columns);
    // With no driver for it, the start of a sequence that would have cleared the screen is drawn.
    const erased = [...this.#erased].filter((row) => !row.includes(String.fromCharCode(CODE.escape)));
    const without = (rows: Iterable<string>, others: Set<string>): string[] =>
      [...rows].filter((row) => row && !others.has(row)).map((row) => decodeScreenRow(Buffer.from(row, "latin1")));
    return {
      only: without(new Set([...erased, ...this.#shown]), printed),
      missing: without(printed, this.#shown),
    };
  }

  #dropPrompt(outputLength: number): void {
    const { codes, outputLengths } = this.#drawn;
    codes.length = outputLengths.length = outputLengths.findLastIndex((length) => length <= outputLength) + 1;
  }

  #keepAll(kept: Set<string>): void {
    const { display } = this.#machine;
    if (display.isGraphical || (kept === this.#erased && kept.size > MAX_ERASED_ROWS)) return;
    const { cells, columns, rows } = display.page();
    for (let row = 0; row < rows; row++) kept.add(textOf(cells, row, columns));
  }

  /** In a graphics mode BL is the colour, and 0 is that of the background. */
  #charactersDrawn(): Iterable<number> {
    const { memory, registers } = this.#machine;
    const { ax, bx, cx, es, bp } = registers.all();
    const [service, al, isVisible] = [ax >> 8, ax & 0xff, (bx & 0xff) !== 0];
    if (service === TELETYPE) return [isVisible || al < CODE.space ? al : CODE.space];
    if (service === VIDEO.write || service === VIDEO.writeCharacter) return isVisible && cx > 0 ? [al] : [];
    if (service !== VIDEO.writeString) return [];
    const stride = al & HAS_ATTRIBUTES ? 2 : 1;
    return memory.read(linear(es, bp), stride * cx).filter((_, index) => index % stride === 0);
  }
}

/** A character in the colour of its background is blank. */
function textOf(cells: Uint8Array, row: number, columns: number): string {
  const start = 2 * row * columns;
  let length = columns;
  while (length > 0 && cells[start + 2 * length - 2] === CODE.space) length--;
  if (length === 0) return "";
  const codes = Buffer.allocUnsafe(length);
  for (let column = 0; column < length; column++) {
    const attribute = (cells[start + 2 * column + 1] ?? 0) & ~BLINK;
    codes[column] = attribute >> 4 === (attribute & 0x0f) ? CODE.space : (cells[start + 2 * column] ?? 0);
  }
  return trimmed(codes);
}

/** The rows that a teletype makes of these bytes. */
function rowsOf(bytes: Iterable<number>, columns: number): Set<string> {
  const rows = new Set<string>();
  const row = new Uint8Array(columns).fill(CODE.space);
  let column = 0;
  for (const byte of bytes) {
    if (byte === CODE.carriageReturn) column = 0;
    else if (byte === CODE.backspace) column = Math.max(0, column - 1);
    else if (byte !== CODE.lineFeed && byte !== CODE.bell) row[column++] = byte;
    if (byte !== CODE.lineFeed && column < columns) continue;
    rows.add(trimmed(row));
    row.fill(CODE.space);
    column %= columns;
  }
  return rows.add(trimmed(row));
}

/** Characters 0 and FFh are blank too. */
function trimmed(codes: Uint8Array): string {
  let length = codes.length;
  while (length > 0 && codes[length - 1] === CODE.space) length--;
  const text = asBuffer(codes).toString("latin1", 0, length);
  return text.replace(/[\0\xff]/g, " ").replace(/ +$/, "");
}
