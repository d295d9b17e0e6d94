import type { InputAction } from "../../contract/input.js";
import type { Key } from "../../machine/keystrokes.js";
import { encodeCp437 } from "../../support/text.js";

/** An action that is done at one go, as a text is not. */
export type SingleAction = Exclude<InputAction, { kind: "text" | "key" }> | { kind: "key"; key: Key };

/** A text may have millions of characters, so each character's action is made once. */
const CHARACTERS = Array.from({ length: 256 }, (_, key): SingleAction => ({ kind: "key", key }));

export function splitTexts(actions: (InputAction | SingleAction)[]): SingleAction[] {
  const split: SingleAction[] = [];
  for (const action of actions) {
    if (action.kind !== "text") split.push(action);
    else for (const code of keysOfText(action.text, '"input"')) split.push(CHARACTERS[code]!);
  }
  return split;
}

/** Gives the text in code page 437, with a carriage return for each line end. */
export function keysOfText(text: string, what: string): Uint8Array {
  return encodeCp437(text.replace(/\r?\n/g, "\r"), what);
}
