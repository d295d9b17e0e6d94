import type { Machine } from "../../machine/machine.js";
import { asBuffer } from "../../support/text.js";
import { decodeScreenRow } from "./screen-text.js";

const SPACE = 0x20;
/** Characters 0 and FFh are blank on the screen too. */
const WORD = /[^\0 \xff]+/g;
/**
 * What is in the output and leaves no mark: ANSI.SYS's sequences, a bell, and a character that a backspace rubs out.
 */
// eslint-disable-next-line no-control-regex
const UNSHOWN = /\x1b\[[\d;=?]*[A-Za-z]|\x07|[^\x08]\x08(?: \x08)?/g;

/**
 * The rows of the screen with a word that the output lacks, such as a program writes straight to video memory. The
 * screen is blank when a run starts. Gives nothing if there is no such row, and no rows in a graphics mode, where none
 * can be read.
 */
export function screenOnlyRows({ display }: Machine, output: Uint8Array): string[] | undefined {
  const { rows } = display.text();
  if (rows.length === 0) return [];
  const printed = asBuffer(output).toString("latin1");
  let shown: string | undefined;
  // The words of the screen are mostly near the end of the output.
  const isPrinted = (word: string): boolean =>
    printed.lastIndexOf(word) >= 0 || (shown ??= printed.replace(UNSHOWN, "")).includes(word);
  const hasOwnWord = (row: Uint8Array): boolean =>
    asBuffer(row).toString("latin1").match(WORD)?.every(isPrinted) === false;
  const found = rows.filter((row) => !isAllSpaces(row) && hasOwnWord(row));
  return found.length > 0 ? found.map(decodeScreenRow) : undefined;
}

function isAllSpaces(row: Uint8Array): boolean {
  for (let column = 0; column < row.length; column++) if (row[column] !== SPACE) return false;
  return true;
}
