import { LIMITS } from "../../src/contract/limits.js";
import type { Request } from "../../src/contract/request.js";

/** An answer's status, and a text near the start of its body that tells it from an answer for another reason. */
export type Expected = [status: number, says: string];

export interface HeavyRequest {
  name: string;
  /** Absent where the work would take many minutes, so that the caller always leaves first. */
  expected?: Expected;
  /** Default: /v1/run. */
  path?: string;
  accept?: string;
  /** Made when it is needed, since most take tens of megabytes. */
  body(): object | FormData;
}

export const HOUR = { timeLimitMs: LIMITS.timeLimitMs };
export const commands = ["VER"];

export const times = <Item>(length: number, item: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => item(index));
export const bytes = (length: number): { base64: string } => ({
  base64: Buffer.alloc(length, "some text\r\n").toString("base64"),
});
export const probe = (lines: string): Request => ({ source: `org 100h\n${lines.replaceAll(" / ", "\n")}` });

export const largeFile = (): Request => ({ commands, files: { BIG: bytes(LIMITS.fileBytes) }, collect: ["BIG"] });
export const WHOLE_DISK: Request = { commands, drives: { D: { size: "120M" } }, collect: ["D:"] };
export const FULL_TRACE: Request = {
  ...probe("mov bp, 2 / again: mov ah, 19h / int 21h / loop again / dec bp / jnz again / ret"),
  trace: { interrupts: [0x21] },
  ...HOUR,
};
/** A list in which each item is a fault. */
export const wrongItems = (): object[] => times(LIMITS.listItems, () => ({ a: 0, b: 0, c: 0 }));
