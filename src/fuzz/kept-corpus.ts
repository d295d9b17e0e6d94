import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { writeFileAtomic } from "../support/atomic.js";
import { attempt } from "../support/attempt.js";
import { sha256OfJson } from "../support/hash.js";
import { userDirectories } from "../support/paths.js";
import type { Recipe } from "./core/corpus.js";
import type { Chosen } from "./targets/registry.js";

const FORMAT = 1;
/** Each is made again at the start of a run. A recipe comes after its parents, so any first so many are whole. */
const MAX_RECIPES = 2000;

const count = z.int().min(0);
const corpusSchema = z.object({
  format: z.literal(FORMAT),
  recipes: z.array(z.union([z.tuple([count, count]), z.tuple([count, count, count, count])])).max(MAX_RECIPES),
});

/** The corpus of one pair of systems between runs. It lies in the cache, so any fault in it only means a fresh start. */
export class KeptCorpus {
  /** `owner` tells this pair from others, and stays the same when the candidate is built again. */
  constructor(private readonly owner: string[]) {}

  read(target: Chosen): Recipe[] {
    return attempt(() => corpusSchema.parse(JSON.parse(readFileSync(this.#pathOf(target), "utf8"))).recipes) ?? [];
  }

  write(target: Chosen, recipes: Recipe[]): void {
    const text = JSON.stringify({ format: FORMAT, recipes: recipes.slice(0, MAX_RECIPES) });
    attempt(() => writeFileAtomic(this.#pathOf(target), text));
  }

  #pathOf({ kind, areas }: Chosen): string {
    return join(userDirectories().cache, "corpus", `${kind.name}-${sha256OfJson([this.owner, areas])}.json`);
  }
}
