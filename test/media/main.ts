import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { findSets, titleOf, type SetName } from "./find.js";

const [argument, ...vitestArguments] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "dos-oracle-media-"));
try {
  process.exitCode = await run();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function run(): Promise<number> {
  // npm runs scripts in the package's folder, and says where the user was.
  const folder = argument && resolve(process.env.INIT_CWD ?? "", argument);
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    console.error("Give a folder that has your DOS disks in or below it: npm run test:media -- <folder>");
    return 2;
  }
  console.error(`Looking for disks in ${folder}`);
  const sets = await findSets(folder, scratch);
  for (const [name, files] of Object.entries(sets)) {
    console.error(`${titleOf(name as SetName)}: ${files.map((file) => `\n  ${file}`).join("") || "MISSING"}`);
  }
  const { exitCode } = await execa("vitest", ["run", "--config", "test/media/vitest.config.ts", ...vitestArguments], {
    env: { DOS_ORACLE_MEDIA: JSON.stringify(sets) },
    preferLocal: true,
    stdio: "inherit",
    reject: false,
  });
  return exitCode ?? 1;
}
