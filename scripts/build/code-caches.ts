import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { WRITES_CODE_CACHE } from "../../src/support/cached-script.js";
import { packagePath } from "../../src/support/paths.js";

/** V8 knows a cache's source by its length alone, so none may outlast its script. */
export function removeCodeCaches(): void {
  const dist = packagePath("dist");
  const names = existsSync(dist) ? readdirSync(dist, { recursive: true, encoding: "utf8" }) : [];
  for (const name of names.filter((each) => each.endsWith(".cache"))) rmSync(join(dist, name));
}

/** Has the built command line run a probe, so that the caches hold the functions that a call needs. */
export async function writeCodeCaches(): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "dos-oracle-build-"));
  const env = { [WRITES_CODE_CACHE]: "1", DOS_ORACLE_HOME: home };
  const command = [packagePath("dist", "cli.js"), "probe", packagePath("probes", "rename.asm")];
  // A build with no assembler still gets caches, of what has run by then.
  await execa(process.execPath, command, { env, reject: false });
  rmSync(home, { recursive: true, force: true });
}
