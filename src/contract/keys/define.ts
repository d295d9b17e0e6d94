import type * as z from "zod";
import type { Content } from "../content.js";
import type { Drive } from "../drives.js";
import type { InputItem } from "../input.js";
import type { Flag, FlagValues, Flags, HostFiles } from "./flags.js";

/** The keys that say what to run. */
export type Subject = "commands" | "program" | "source";

/** How a multipart form carries a key. `src/http/form-fields.ts` reads each kind. */
export type FormKind =
  "text" | "keys" | "list" | "boolean" | "number" | "json" | "content" | "source" | "program" | "uploads";

/** For a hash rule: the same for two spellings of one thing. */
export interface Fingerprints {
  /** Hashes the bytes, whether they came as text or as base64. */
  content(content: Content): string;
  /** Identifies a disk, however its files are spelled. */
  drive(drive: Drive): unknown;
  /** Identifies the items of the key `name`, with any line ends. */
  input(input: string | readonly InputItem[], name: string): unknown;
}

/**
 * A key's part in `requestSha256`. An absent key, or one at its `default`, never has any.
 * - `"value"`: its JSON.
 * - a function: the JSON that this returns, or nothing for `undefined`.
 * - `"never"`: the key only observes the run, or provenance or another key's part covers it.
 * - `"prepared"`: what `createJob` has made of it, such as the files on C: with the overlay's.
 */
export type HashRule<Value> = "value" | "never" | "prepared" | ((value: Value, of: Fingerprints) => unknown);

/** A request key. Its flags, form field, MCP argument, hash and line of the reference are all made from this. */
export interface RequestKey<Schema extends z.ZodType, KeyFlags extends Flags> {
  /** This describes its value, since every key is optional. */
  schema: Schema;
  /** One or two short sentences. Every MCP client's model reads them. */
  description: string;
  hash: HashRule<z.infer<Schema>>;
  /** The value that means the same as leaving the key out. */
  default?: z.infer<Schema>;
  /** The key is refused without one of these, and commands and tools that take none of them do not offer it. */
  onlyWith?: { keys: readonly Subject[]; advice: string };
  /** Limits, and rules that involve other keys. It throws an `OracleError`. */
  check?(value: z.infer<Schema>, request: Readonly<Record<string, unknown>>): void;
  /** By name in camel case: `readOnly` is `--read-only`. */
  flags?: KeyFlags;
  /** Called if any of `flags` is given. Default: the value of that flag. */
  fromFlags?(flags: FlagValues<KeyFlags>, host: HostFiles): Awaitable<z.infer<Schema> | undefined>;
  /** Default: by the schema's type, and `json` for anything but text, a list of text, a boolean or a number. */
  form?: FormKind;
}

type Awaitable<Value> = Value | Promise<Value>;

/** A key as the code that treats all keys alike sees it. */
export type AnyRequestKey = RequestKey<z.ZodType, Record<string, Flag<unknown>>>;

/** Gives the declaration back: this is here so that the types of its functions follow from `schema` and `flags`. */
export function defineKey<Schema extends z.ZodType, KeyFlags extends Flags = Record<never, never>>(
  key: RequestKey<Schema, KeyFlags>,
): RequestKey<Schema, KeyFlags> {
  return key;
}
