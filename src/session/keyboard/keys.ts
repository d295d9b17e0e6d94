import { isDiskChange, labelDiskChanges, type DiskChange } from "../../contract/drives.js";
import type { Request } from "../../contract/request.js";
import type { Key } from "../../machine/keystrokes.js";
import { encodeCp437 } from "../../support/text.js";

export type InputItem = Key | DiskChange;

export function keysOfInput(input: Request["input"] = []): InputItem[] {
  const items: InputItem[] = [];
  const changes = labelDiskChanges(input).reverse();
  for (const item of [input].flat()) {
    if (isDiskChange(item)) items.push(changes.pop()!);
    else if (typeof item !== "string") items.push(item.key);
    else for (const character of keysOfText(item, '"input"')) items.push(character);
  }
  return items;
}

/** In code page 437, with a carriage return for each line end. */
export function keysOfText(text: string, what: string): Uint8Array {
  return encodeCp437(text.replace(/\r?\n/g, "\r"), what);
}
