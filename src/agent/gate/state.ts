import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type * as z from "zod";
import { refusal } from "../../contract/errors.js";
import { writeFileAtomic } from "../../support/atomic.js";
import { sha256 } from "../../support/hash.js";
import { userDirectories } from "../../support/paths.js";
import { parseJson } from "../../suite/config.js";

const KEY_DIGITS = 16;

/** Where a suite's bases, attempts and logs are kept: outside the work tree, which the agent edits. */
export function stateFolder(suiteFolder: string): string {
  return join(userDirectories().store, "suites", `${basename(suiteFolder)}-${stateKey(suiteFolder)}`);
}

export function stateKey(text: string): string {
  return sha256(text).slice(0, KEY_DIGITS);
}

export function readState<Schema extends z.ZodType>(path: string, schema: Schema): z.infer<Schema> | undefined {
  if (!existsSync(path)) return undefined;
  const state = schema.safeParse(parseJson(readFileSync(path, "utf8"), path));
  if (state.success) return state.data;
  throw refusal(`${path} is damaged, or from a newer dos-oracle. A person must delete it, or upgrade.`);
}

export function writeState<State extends { format: number }>(path: string, state: State): void {
  writeFileAtomic(path, `${JSON.stringify(state, undefined, 2)}\n`);
}
