import type { CallRecord, TracedCall } from "../contract/call.js";
import { functionOf } from "./record.js";
import { partsOf, registerOf } from "./registers.js";
import { transferOf } from "./sectors.js";
import type { Kind } from "./table/types.js";

/** Arguments of these kinds depend on where the program was loaded. */
const ADDRESSES: Kind[] = ["pointer", "buffer", "block", "segment", "paragraphs"];
const NUMBER_PAIRS: Kind[] = ["position", "distance"];
const COUNTRY_INFO = 0x38;
/** The numbers from here on depend on what the shell has left open. */
const FIRST_FILE_HANDLE = 5;

/** The step, the function and the offset of the instruction, which are the same wherever a program is loaded. */
export function siteOf(call: TracedCall): string {
  return `${call.step} ${call.interrupt} ${functionOf(call).number} ${call.before.ip}`;
}

/** What a call asks, less all addresses and the numbers of files' handles. Which registers an unknown function reads is unknown too. */
export function argumentsOf(call: CallRecord): string {
  const { number, spec } = functionOf(call);
  if (spec.name === "unknown" || call.interrupt === 0x2f) return "";
  const values = Object.entries(spec.args ?? {}).map(([location, kind]) => {
    if (ADDRESSES.includes(kind) || (number === COUNTRY_INFO && location === "DX")) return "";
    if (kind === "sectors") return `${transferOf(call).offset} ${transferOf(call).bytes}`;
    if (kind === "handle") return Math.min(registerOf(call.before, location), FIRST_FILE_HANDLE);
    if (location.includes(":") && !NUMBER_PAIRS.includes(kind)) return call.buffersBefore[location];
    return partsOf(location).map((part = "") => registerOf(call.before, part));
  });
  return values.join();
}

/** The same for the same call in two runs of one program, on any DOS. */
export function identityOf(call: TracedCall): string {
  return `${siteOf(call)} ${argumentsOf(call)}`;
}
