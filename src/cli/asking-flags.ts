import { InvalidArgumentError, Option, type Command } from "commander";
import { OracleError } from "../contract/errors.js";
import type { AnyRequestKey, Subject } from "../contract/keys/define.js";
import type { Flag, FlagValues } from "../contract/keys/flags.js";
import { REQUEST_KEYS, keysFor, type RequestKeyName } from "../contract/keys/index.js";

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The flags that the request keys declare. */
type KeyFlags = Intersection<
  { [Name in RequestKeyName]: FlagValues<NonNullable<(typeof REQUEST_KEYS)[Name]["flags"]>> }[RequestKeyName]
>;

/** What `run`, `exec`, `probe` and `diff` have in common. */
export interface AskingFlags extends Omit<KeyFlags, "image"> {
  overlay?: string;
  out?: string;
  server?: string;
  json?: boolean;
}

export type OneImageFlags = AskingFlags & {
  image?: string;
  disk?: string;
  stderr?: boolean;
  saveImage?: string;
  force?: boolean;
};

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withImageFlag(command: Command): Command {
  const disk = new Option("--disk <file>", "boot this disk image as it is, floppy or hard disk, with no import");
  const stderr = new Option("--stderr", "send what DOS wrote to handle 2 to standard error");
  const save = new Option("--save-image <name>", "if the run completes, store C: as a new image");
  return withKeyFlags(command, REQUEST_KEYS.image)
    .addOption(disk.argParser(once).conflicts(["image", "server"]))
    .addOption(stderr.conflicts("json"))
    .addOption(save.argParser(once).conflicts("server"))
    .option("--force", "with --save-image: replace an image of that name");
}

export function withServerFlag(command: Command): Command {
  return command.option("--server <url>", 'ask a "dos-oracle serve", with the token in DOS_ORACLE_TOKEN');
}

/** The flags of every key that goes with one of `subjects`, except `--image`. */
export function withAskingFlags(command: Command, subjects: readonly Subject[]): Command {
  for (const [name, key] of keysFor(subjects)) if (name !== "image") withKeyFlags(command, key);
  command
    .option("--overlay <dir|tar>", "put all the files of a folder, a tar or a disk image on C:", once)
    .option("--out <dir>", "write the collected files below this folder");
  return withServerFlag(command).option("--json", "print the whole result as JSON, and nothing else");
}

function withKeyFlags(command: Command, { flags = {} }: Pick<AnyRequestKey, "flags">): Command {
  for (const [name, { placeholder, help, parse }] of Object.entries(flags)) {
    const long = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const usage = placeholder === undefined ? long : `${long} <${placeholder}>`;
    if (parse) command.option(usage, help, forCommander(parse));
    else command.option(usage, help);
  }
  return command;
}

/** Commander names the flag and its argument only in an error of its own class. */
function forCommander(parse: NonNullable<Flag<unknown>["parse"]>): (text: string, earlier: unknown) => unknown {
  return (text, earlier) => {
    try {
      return parse(text, earlier);
    } catch (error) {
      throw error instanceof OracleError ? new InvalidArgumentError(error.message) : error;
    }
  };
}

function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give this option only once.");
  return value;
}
