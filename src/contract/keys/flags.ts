import type { Content } from "../content.js";
import { refusal } from "../errors.js";

/** A command-line flag of a request key. */
export interface Flag<Value> {
  help: string;
  /** What the help calls its argument. A switch has none. */
  placeholder?: string;
  /** Called each time that the flag is given. It throws an `OracleError` that says what to give instead. */
  parse?(text: string, earlier: Value | undefined): Value;
}

export type Flags = Record<string, Flag<unknown>>;

export type FlagValues<KeyFlags extends Flags> = {
  [Name in keyof KeyFlags]?: KeyFlags[Name] extends Flag<infer Value> ? Value : never;
};

/** What `fromFlags` may read. Each function words its own errors, and stops at the limits of a request. */
export interface HostFiles {
  kind(path: string): "file" | "folder" | "missing";
  /** Byte for byte. `limit` is in bytes, and is that of `files` by default. */
  bytes(path: string, limit?: number): { base64: string };
  /** A text file, in the encoding of `--encoding`. */
  text(path: string): string;
  /** The values of a flag like `--file`: each is `HOST` or `HOST=DOS`. */
  files(flag: string, values: string[]): Record<string, Content>;
  /** A folder or tar, as `files` would spell it. */
  folder(path: string): Promise<Record<string, Content>>;
}

export function switchFlag(help: string): Flag<true> {
  return { help };
}

/** If it is given twice, the last one counts. */
export function textFlag(placeholder: string, help: string): Flag<string> {
  return { placeholder, help };
}

/** For a flag that users may take to be repeatable: a second one is refused. */
export function onceFlag(placeholder: string, help: string): Flag<string> {
  const parse = (text: string, earlier: string | undefined): string => {
    if (earlier === undefined) return text;
    throw refusal("Give this option only once.");
  };
  return { placeholder, help, parse };
}

export function listFlag(placeholder: string, help: string): Flag<string[]> {
  return { placeholder, help: `${help} (repeatable)`, parse: (text, earlier = []) => [...earlier, text] };
}

export function numberFlag(
  placeholder: string,
  help: string,
  { min, max, unit }: { min: number; max: number; unit?: string },
): Flag<number> {
  const parse = (text: string): number => {
    if (/^(0|[1-9]\d*)$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw refusal(`Give a whole number${unit ? ` of ${unit}` : ""} from ${min} to ${max}.`);
  };
  return { placeholder, help, parse };
}
