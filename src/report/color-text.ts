import type { Checkpoint } from "../contract/transcript.js";
import { groupBy } from "../support/group-by.js";
import { hex } from "../support/hex.js";

/** One line for each row that has colours, with each attribute and the column at which it starts. */
export function colorLines(colors: Checkpoint["colors"] = []): string[] {
  return [...groupBy(colors, ({ row }) => String(row))].map(([row, changes]) => {
    const places = changes.map(({ attribute, column }) => `${hex(attribute, 2)}h at ${column}`);
    return `colours of row ${row}: ${places.join(", ")}`;
  });
}
