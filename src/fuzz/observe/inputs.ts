import type { Register } from "../../calls/table/types.js";
import { PATTERN, entriesOf, isBuffer, isText, type FuzzCall, type Value } from "../case.js";
import type { Reader } from "./fields.js";
import type { Look } from "./looks.js";

/** The log has no room for the whole of a large write. */
const MAX_BUFFER_BYTES = 16;

/** Memory that a call is only to read: a path, or the start of the data to write. */
export interface Input {
  register: Register;
  content: string;
}

export function inputLooks(call: FuzzCall, transfer: number): Look[] {
  return entriesOf(call).flatMap(([register, value]): Look[] => {
    const content = contentOf(value, transfer);
    return content ? [{ place: { value }, bytes: content.length, members: [], input: { register, content } }] : [];
  });
}

/** As with a register, only whether each has changed, and also after a call that failed. */
export function inputReaders(looks: Look[]): Reader[] {
  return looks.flatMap(({ input }, index): Reader[] => {
    if (!input) return [];
    const read: Reader[1] = ({ memory }) => (memory[index]!.toString("latin1") === input.content ? "kept" : "changed");
    return [[{ group: "kept", name: `input_at_${input.register}`, inputAt: input.register }, read]];
  });
}

function contentOf(value: Value, transfer: number): string | undefined {
  if (isText(value)) return `${value.text}\0`;
  if (!isBuffer(value) || value.buffer !== "pattern") return undefined;
  return PATTERN.repeat(2).slice(value.from, value.from + Math.min(transfer, MAX_BUFFER_BYTES));
}
