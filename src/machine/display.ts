import { BDA } from "./bios/data-area.js";
import type { GuestMemory } from "./memory.js";
import { COLOUR_CRTC, type Picture, type TextScreen, type VideoCard } from "./v86/index.js";

const CONTROL = { bell: 0x07, backspace: 0x08, lineFeed: 0x0a, carriageReturn: 0x0d };
const BLANK = Buffer.of(0x20, 0x07);
const COLOUR_TEXT_MODE = 3;
const WINDOW = { start: 0xb8000, bytes: 0x8000 };

/** What is on the screen, to be put back later. */
export interface SavedScreen {
  start: number;
  bytes: Uint8Array;
  cursor: number;
}

/** The VGA's screen, together with the BIOS's idea of its cursor. */
export class Display {
  readonly #card: VideoCard;
  readonly #memory: GuestMemory;

  constructor(card: VideoCard, memory: GuestMemory) {
    this.#card = card;
    this.#memory = memory;
  }

  get isGraphical(): boolean {
    return this.#card.isGraphical;
  }

  /** The VGA's four planes. It is no copy. */
  get memory(): Uint8Array {
    return this.#card.memory;
  }

  /** In a text mode: the active page as characters and attributes in turn, with its cursor. It is no copy. */
  page(): { cells: Uint8Array; columns: number; rows: number; row: number; column: number } {
    const { start, end, columns, rows } = this.#textPage();
    const cursor = this.#cursor();
    return { cells: this.#card.memory.subarray(start, end), columns, rows, row: cursor >> 8, column: cursor & 0xff };
  }

  /** A graphics mode has no rows. */
  text(): TextScreen {
    if (!this.#card.isGraphical) return this.#card.text();
    const cursor = this.#cursor();
    return { rows: [], cursor: { row: cursor >> 8, column: cursor & 0xff } };
  }

  picture(): Picture {
    return this.#card.picture();
  }

  save(): SavedScreen {
    const { memory: video, isGraphical } = this.#card;
    const { start, end } = isGraphical ? { start: 0, end: video.length } : this.#textPage();
    return { start, bytes: video.slice(start, end), cursor: this.#cursor() };
  }

  restore({ start, bytes, cursor }: SavedScreen): void {
    this.#card.memory.set(bytes, start);
    this.#moveCursor(cursor >> 8, cursor & 0xff);
  }

  clear(): void {
    if (this.#card.isGraphical) return;
    const { start, end } = this.#textPage();
    this.#blank(start, end);
    this.#moveCursor(0, 0);
  }

  /** As INT 10h AH=0Eh does in the usual text mode. In any other it does nothing, and gives nothing. */
  teletype(character: number): "printed" | "scrolled" | undefined {
    const video = this.#card.memory;
    const { start, end, columns, rows } = this.#textPage();
    const cursor = this.#cursor();
    let [row, column] = [cursor >> 8, cursor & 0xff];
    const isPlain =
      this.#card.isPlainText &&
      this.#memory.word(BDA.crtcPort) === COLOUR_CRTC &&
      this.#memory.byte(BDA.videoMode) === COLOUR_TEXT_MODE &&
      this.#memory.byte(BDA.activePage) === 0;
    if (!isPlain || start !== 0 || end > WINDOW.bytes || row >= rows || column >= columns) return undefined;
    // A multitasker gives a program in the background RAM for its screen.
    if (!this.#memory.isUnmoved(WINDOW.start, end)) return undefined;

    if (character === CONTROL.backspace) column = Math.max(0, column - 1);
    else if (character === CONTROL.carriageReturn) column = 0;
    else if (character === CONTROL.lineFeed) row++;
    else if (character !== CONTROL.bell) this.#putCharacter(2 * (row * columns + column++), character);
    if (column === columns) [row, column] = [row + 1, 0];
    const scrolls = row === rows;
    if (scrolls) {
      video.copyWithin(0, 2 * columns, end);
      this.#blank(end - 2 * columns, end);
      this.#memory.noteWrite(WINDOW.start, end);
    }
    this.#moveCursor(scrolls ? row - 1 : row, column);
    return scrolls ? "scrolled" : "printed";
  }

  #putCharacter(offset: number, character: number): void {
    this.#card.memory[offset] = character;
    this.#memory.noteWrite(WINDOW.start + offset, 1);
  }

  #textPage(): { start: number; end: number; columns: number; rows: number } {
    const start = this.#memory.word(BDA.pageStart);
    const [columns, rows] = [this.#memory.byte(BDA.columns), this.#memory.byte(BDA.lastRow) + 1];
    return { start, end: start + 2 * columns * rows, columns, rows };
  }

  #blank(start: number, end: number): void {
    Buffer.from(this.#card.memory.buffer).fill(BLANK, start, end);
  }

  #cursorAddress(): number {
    return BDA.cursors + 2 * (this.#memory.byte(BDA.activePage) & 7);
  }

  #cursor(): number {
    return this.#memory.word(this.#cursorAddress());
  }

  #moveCursor(row: number, column: number): void {
    this.#memory.setWord(this.#cursorAddress(), (row << 8) | column);
    if (this.#card.isGraphical) return;
    const cell = (this.#memory.word(BDA.pageStart) >> 1) + row * this.#memory.byte(BDA.columns) + column;
    this.#card.moveCursor(cell);
  }
}
