import type { CallRecord } from "../contract/call.js";
import { bytesOf } from "./record.js";
import { registerOf } from "./registers.js";
import { DOS } from "./table/index.js";

const FN = { character: 0x02, direct: 0x06, string: 0x09, write: 0x40 };
const CONSOLE_HANDLES = [1, 2];
const READS_INSTEAD = 0xff;

/** The start of the text that a call asks DOS to print, as Latin-1. It is undefined for a call that asks for none. */
export function textToPrint({ interrupt, before, buffersBefore }: CallRecord): string | undefined {
  if (interrupt !== DOS) return undefined;
  const [fn, character] = [registerOf(before, "AH"), registerOf(before, "DL")];
  if (fn === FN.character || (fn === FN.direct && character !== READS_INSTEAD)) return String.fromCharCode(character);
  const isText = fn === FN.string || (fn === FN.write && CONSOLE_HANDLES.includes(before.bx ?? 0));
  return isText ? bytesOf(buffersBefore["DS:DX"]).toString("latin1") : undefined;
}
