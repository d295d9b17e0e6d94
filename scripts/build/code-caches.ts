import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { WRITES_CODE_CACHE } from "../../src/support/cached-script.js";
import { packagePath } from "../../src/support/paths.js";
import { inTemporaryFolder } from "./cache.js";

/** A folder of the catalogue, whose probes work on files. */
const SAMPLE = "rename";

/** V8 knows a cache's source by its length alone, so none may outlast its script. */
export function removeCodeCaches(): void {
  const dist = packagePath("dist");
  const names = existsSync(dist) ? readdirSync(dist, { recursive: true, encoding: "utf8" }) : [];
  for (const name of names.filter((each) => each.endsWith(".cache"))) rmSync(join(dist, name));
}

/** Has the built command line check a suite and run a probe, so that each cache holds the functions that those need. */
export function writeCodeCaches(): Promise<void> {
  return inTemporaryFolder(async (home) => {
    // A build with no assembler still gets caches, of what has run by then.
    const run = (scripts: string, ...args: string[]): Promise<unknown> =>
      execa(process.execPath, [packagePath("dist", "cli.js"), ...args], {
        env: { [WRITES_CODE_CACHE]: scripts, DOS_ORACLE_HOME: home },
        reject: false,
      });
    const suite = join(home, "suite");
    cpSync(packagePath("probes", SAMPLE), suite, { recursive: true });
    const candidate = { image: "freedos", bootFiles: { "NOTES.TXT": "oracle.json" } };
    writeFileSync(join(suite, "oracle.json"), JSON.stringify({ format: 1, reference: "freedos", candidate }));
    await run("main.cjs,worker.cjs", "check", suite, "--jobs", "1");
    // DOS has booted by now. Most probes find it so, and need none of the code for a boot.
    await run("asking.cjs,v86.txt", "probe", packagePath("probes", "rename.asm"));
  });
}
