import { PATTERN, entriesOf, isBuffer, isText, type FuzzCall, type Value } from "../case.js";
import type { Look } from "./looks.js";

/** The log has no room for the whole of a large write. */
const MAX_BUFFER_BYTES = 16;

export function inputLooks(call: FuzzCall, transfer: number): Look[] {
  return entriesOf(call).flatMap(([register, value]): Look[] => {
    const content = contentOf(value, transfer);
    return content ? [{ place: { value }, bytes: content.length, members: [], input: { register, content } }] : [];
  });
}

function contentOf(value: Value, transfer: number): string | undefined {
  if (isText(value)) return `${value.text}\0`;
  if (!isBuffer(value) || value.buffer !== "pattern") return undefined;
  return PATTERN.repeat(2).slice(value.from, value.from + Math.min(transfer, MAX_BUFFER_BYTES));
}
