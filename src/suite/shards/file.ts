import * as z from "zod";
import type { BootUse } from "../../compare/unused-files.js";
import { MAX_SHARDS, type Shard } from "../../contract/check.js";
import { refusal, tooLarge } from "../../contract/errors.js";
import { MIB } from "../../contract/limits.js";
import { mebibytes, onHost, readHostFile } from "../../host/files.js";
import { writeFileAtomic } from "../../support/atomic.js";
import { attempt } from "../../support/attempt.js";
import { sha256 } from "../../support/hash.js";
import type { Checked } from "../check-report.js";
import type { Identity } from "./identity.js";

const FORMAT = 1;
export const MAX_BYTES = 256 * MIB;

/** What a shard has found, before any rule over the whole suite. */
export interface SavedShard {
  shard: Shard;
  identity: Identity;
  checked: Checked[];
  bootUses: BootUse[];
}

/** Only the release that wrote a shard merges it, so the hash stands for a schema of all its results. */
const fileSchema = z.object({ format: z.int(), sha256: z.string(), results: z.looseObject({}) });

export function writeShard(path: string, results: SavedShard): void {
  const text = `${JSON.stringify({ format: FORMAT, sha256: sha256(JSON.stringify(results)), results })}\n`;
  if (Buffer.byteLength(text) > MAX_BYTES)
    throw tooLarge(`The shard's results are over the limit of ${mebibytes(MAX_BYTES)}. Use more shards.`);
  onHost("write", path, () => writeFileAtomic(path, text));
}

export function readShard(path: string): SavedShard {
  const text = readHostFile(path, MAX_BYTES).toString();
  const file = attempt(() => fileSchema.parse(JSON.parse(text)));
  if (!file) throw refusal("It is not the whole file of a shard. Write one with: check --shard I/N --out FILE");
  if (file.format !== FORMAT) throw refusal(`It has format ${file.format}, which needs another dos-oracle.`);
  if (sha256(JSON.stringify(file.results)) !== file.sha256)
    throw refusal("It was changed after it was written. Run that shard again.");
  return file.results as unknown as SavedShard;
}

export function isShard({ index, count }: Shard): boolean {
  return Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count && count <= MAX_SHARDS;
}

/** The cases are dealt out in turn, so that each shard gets its share of a slow folder. */
export function casesOfShard<Case>(cases: Case[], { index, count }: Shard): Case[] {
  return cases.filter((_, place) => place % count === index - 1);
}
