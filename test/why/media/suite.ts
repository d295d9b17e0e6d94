import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Oracle } from "../../../src/contract/oracle.js";
import type { Floppy } from "../../../src/images/floppies/floppy.js";
import { disksOf } from "../../media/find.js";
import { plantSuite } from "../planted.js";
import type { Job } from "./jobs.js";

/** Writes a suite whose one case is a job, with the program's files as its fixtures. */
export async function writeJob(
  oracle: Oracle,
  folder: string,
  { product, files, lines, options }: Job,
  sides: { reference: string; bug?: string },
  floppies: Floppy[],
): Promise<void> {
  const origins = disksOf(product, floppies);
  if (origins.length === 0) throw new Error(`The disks of ${product.title} are not among the media.`);
  const fixtures = `${folder}.files`;
  mkdirSync(fixtures, { recursive: true });
  for (const disk of floppies.filter(({ origin }) => origins.includes(origin)))
    for (const { path, bytes } of disk.files) if (files.test(path)) writeFileSync(join(fixtures, path), bytes);
  await plantSuite(oracle, folder, { ...sides, fixtures }, lines, options);
}
