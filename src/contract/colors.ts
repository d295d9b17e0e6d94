import type { Checkpoint } from "./transcript.js";

export const GREY_ON_BLACK = 0x07;
/** The bits of an attribute that a blank shows. */
export const BACKGROUND = 0xf0;

/** The attribute of each cell of a row, from a checkpoint's changes of colour. */
export function attributesOfRow(colors: Checkpoint["colors"], row: number, columns: number): number[] {
  const attributes = new Array<number>(columns).fill(GREY_ON_BLACK);
  for (const change of colors ?? []) if (change.row === row) attributes.fill(change.attribute, change.column);
  return attributes;
}
