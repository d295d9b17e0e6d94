import { readFileSync } from "node:fs";
import * as z from "zod";
import { messageOf, refusal, type OracleError } from "../contract/errors.js";
import { packagePath } from "../support/paths.js";

const FORMAT = 1;

const systemSchema = z.object({
  description: z.string().default(""),
  url: z.url({ protocol: /^https?$/ }),
  sha256: z.hex().length(64).toLowerCase(),
  members: z.array(z.string()).min(1).optional(),
});
const manifestSchema = z.object({ format: z.literal(FORMAT), systems: z.record(z.string(), systemSchema) });

export type FreeSystem = z.infer<typeof systemSchema>;

/** The systems that `image fetch` knows: those of `DOS_ORACLE_MANIFEST`, else the package's own. */
export function readManifest(): Map<string, FreeSystem> {
  const path = process.env.DOS_ORACLE_MANIFEST || packagePath("images", "manifest.json");
  const refuse = (problem: string): OracleError => refusal(`Cannot use the manifest ${path}: ${problem}`);
  let value: { format?: unknown } | null;
  try {
    value = JSON.parse(readFileSync(path, "utf8")) as typeof value;
  } catch (error) {
    throw refuse(`${messageOf(error)}. Correct it.`);
  }
  if (typeof value?.format === "number" && value.format > FORMAT) {
    throw refuse(
      `it has format ${value.format}, and this dos-oracle reads up to format ${FORMAT}. Upgrade dos-oracle.`,
    );
  }
  const { data, error } = manifestSchema.safeParse(value);
  if (!data) throw refuse(`${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}. Correct it.`);
  return new Map(Object.entries(data.systems));
}
