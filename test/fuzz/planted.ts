import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Oracle } from "../../src/contract/oracle.js";
import { packagePath } from "../../src/support/paths.js";

const BUGS = packagePath("test", "fuzz", "bugs");

/** Those that are counted, as `held-out/read-sector-short`. */
export function listBugs(): string[] {
  const sets = readdirSync(BUGS).filter((folder) => /(held-out|development)$/.test(folder));
  return sets.flatMap((set) => readdirSync(join(BUGS, set)).map((file) => `${set}/${file.replace(/\.asm$/, "")}`));
}

export async function assembleBug(oracle: Oracle, bug: string): Promise<Buffer> {
  const read = (file: string): string => readFileSync(join(BUGS, file), "utf8");
  const { base64 } = await oracle.assemble({ source: read(`${bug}.asm`), includes: { "hook.inc": read("hook.inc") } });
  return Buffer.from(base64, "base64");
}

/** Makes a suite whose candidate is its reference, with a driver for each of these bugs. */
export async function plantBugs(oracle: Oracle, folder: string, image: string, bugs: string[]): Promise<string> {
  mkdirSync(folder, { recursive: true });
  const drivers = bugs.map((_, index) => `BUG${index}.SYS`);
  for (const [index, bug] of bugs.entries()) {
    writeFileSync(join(folder, drivers[index]!), await assembleBug(oracle, bug));
  }
  writeFileSync(join(folder, "CONFIG.SYS"), drivers.map((driver) => `DEVICE=${driver}\r\n`).join(""));
  const bootFiles = Object.fromEntries([...drivers, "CONFIG.SYS"].map((name) => [name, name]));
  writeFileSync(
    join(folder, "oracle.json"),
    JSON.stringify({ format: 1, reference: image, candidate: { image, bootFiles } }),
  );
  return folder;
}
