import type { GapMessages } from "../contract/caveats.js";

/** The known ways in which the processor and its board differ from a PC, by the code of their caveat. */
export const GAPS = {
  "undefined-flags":
    "The guest used a flag that Intel leaves undefined after the instruction before, such as ZF after MUL or DIV. Processors differ there.",
  unimplemented:
    "The guest used a part of the processor that this emulator lacks, such as a model-specific register or a rounding mode of SSE. What followed may be no fault of the guest.",
  "x87-precision":
    "The coprocessor worked out a sine, cosine, tangent, arctangent, logarithm or power, which is not exact to 64 bits. A real one can differ in the last bit.",
  "floppy-cylinder":
    "One INT 13h transfer ran on into the next cylinder of a floppy. That works here and in QEMU, but an IBM BIOS stops there with status 04h.",
  "disk-controller":
    "The IDE controller was driven directly to a bad sector or a protected disk. It reported no error, which only INT 13h does here; a protected disk was not changed.",
  "ide-command":
    "The IDE controller was given a command other than to read, write or identify. Its answer can differ from a real drive's.",
} as const satisfies GapMessages;

export type Gap = keyof typeof GAPS;
