// Plain JavaScript with no dependency: this runs in a fresh clone, before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { npm } from "./npm.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const STAMP = join(ROOT, "dist", ".stamp");
const NASM = "wasm/nasm.wasm";
const BUILD_FILES = [
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "src",
  "page",
  "emulator",
  "scripts",
  "wasm",
  "images",
  "dist",
];
const STANDARD_ERROR = 2;

/**
 * Installs and builds whatever is missing or stale. All that it prints goes to standard error.
 * @param {{ retryAssembler?: boolean }} [options] whether a missing nasm.wasm alone calls for another build
 */
export function setUp({ retryAssembler = false } = {}) {
  try {
    if (!isInstalled()) {
      console.error("Installing dependencies");
      // Unlike "npm ci", this follows the lock file without first deleting what is installed.
      const flags = ["--no-save", "--include=dev", "--include=optional", "--no-audit", "--no-fund"];
      npm(["install", ...flags, `--prefix=${ROOT}`], { cwd: ROOT });
    }
    const isCurrent = existsSync(STAMP) && readFileSync(STAMP, "utf8") === fingerprint();
    if (isCurrent && (existsSync(join(ROOT, NASM)) || !retryAssembler)) return true;
    const { status } = spawnSync(process.execPath, ["--import=tsx", "scripts/build/main.ts"], {
      cwd: ROOT,
      stdio: ["ignore", STANDARD_ERROR, STANDARD_ERROR],
    });
    if (status === 0) writeFileSync(STAMP, fingerprint());
    return status === 0;
  } catch (error) {
    console.error(`Set-up failed: ${error instanceof Error ? error.message : error}`);
    return false;
  }
}

function isInstalled() {
  const { packages } = readJson("package-lock.json");
  const { dependencies, devDependencies } = packages[""];
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const folder = `node_modules/${name}`;
    const manifest = `${folder}/package.json`;
    // The lock file drops what follows a "+" in a version.
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version.split("+")[0] === packages[folder].version;
  });
}

/** Of what the build reads and of what it makes, so that a change to either calls for another. */
function fingerprint() {
  const hash = createHash("sha256");
  for (const path of BUILD_FILES.flatMap((name) => filesOf(join(ROOT, name)))) {
    if (path === STAMP) continue;
    const { size, mtimeMs } = statSync(path);
    hash.update(`${path} ${size} ${mtimeMs}\n`);
  }
  return hash.digest("hex");
}

/** @type {(path: string) => string[]} */
function filesOf(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesOf(join(path, name))) : [path];
}

/** @param {string} name */
function readJson(name) {
  return JSON.parse(readFileSync(join(ROOT, name), "utf8"));
}
