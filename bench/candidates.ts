import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KERNEL_PAIRS } from "../src/disk/system-files.js";
import { packagePath } from "../src/support/paths.js";
import { cli, unique } from "./command-line.js";
import { library, type Setting } from "./setting.js";
import type { CheckReport } from "../src/contract/check.js";

const HOOK = readFileSync(packagePath("test", "fuzz", "bugs", "hook.inc"), "utf8");

/** Makes a candidate's files, with bytes at their end that no cache has seen, and gives its entry for `oracle.json`. */
export type Rebuild = () => Promise<object | string>;

/** The image's own kernel. */
export async function rebuiltKernel({ oracle, image, folder }: Setting): Promise<() => Promise<object>> {
  const collect = ["KERNEL.SYS", ...Object.values(KERNEL_PAIRS)];
  const { files } = await oracle.run({ image, commands: ["REM"], collect });
  const [name, kernel] = Object.entries(files)[0] ?? [];
  if (!name || !kernel) throw new Error(`${image} has no kernel file that is known.`);
  const build = unique();
  const path = join(folder(build), name);
  return async () => {
    writeFileSync(path, Buffer.concat([Buffer.from(kernel.base64, "base64"), Buffer.from(unique())]));
    return { image, bootFiles: { [name]: `../${build}/${name}` } };
  };
}

/** The image with a driver that has this handler of INT 21h. */
export function rebuiltDriver({ oracle, image, folder }: Setting, handler: string): Rebuild {
  const build = unique();
  const path = join(folder(build, [["config.sys", "DEVICE=C:\\BUG.SYS\n"]]), "bug.sys");
  return async () => {
    const source = `%include "hook.inc"\n${handler}\nend_driver\ndb "${unique()}"`;
    const { base64 } = await oracle.assemble({ source, includes: { "hook.inc": HOOK } });
    writeFileSync(path, Buffer.from(base64, "base64"));
    return { image, bootFiles: { "BUG.SYS": `../${build}/bug.sys`, "CONFIG.SYS": `../${build}/config.sys` } };
  };
}

/** Makes a folder of cases a suite, with the image as its reference. */
export async function record({ oracle, image }: Setting, suite: string): Promise<void> {
  configure(suite, image);
  await library.recordSuite(oracle, library.loadSuite(suite));
}

/** Runs `check` as a whole process. */
export async function checkWith({ image }: Setting, suite: string, rebuild: Rebuild): Promise<CheckReport> {
  configure(suite, image, await rebuild());
  return JSON.parse(await cli("check", suite, "--json")) as CheckReport;
}

function configure(suite: string, reference: string, candidate?: unknown): void {
  writeFileSync(join(suite, "oracle.json"), JSON.stringify({ format: 1, reference, candidate }));
}
