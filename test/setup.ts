// Runs before each test file. Files take turns in a process, so this gives each what a process of its own would have.
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, inject, vi } from "vitest";
import { packagePath } from "../src/support/paths.js";

declare global {
  var compiledWasm: WebAssembly.Module[] | undefined;
}

// V8 gives every module of the same bytes the code that it has optimised, in any thread, for as long as one is alive.
globalThis.compiledWasm ??= [packagePath("dist", "emulator", "v86.wasm"), packagePath("wasm", "nasm.wasm")]
  .filter((path) => existsSync(path))
  .map((path) => new WebAssembly.Module(readFileSync(path)));

// A program that a test starts is not to get the flags of this process.
process.execArgv.length = 0;

// Vitest would take seconds to compare a disk's bytes one by one. It still does so for those that differ.
expect.addEqualityTesters([
  (a, b) => (a instanceof Uint8Array && a.constructor === b?.constructor && Buffer.compare(a, b) === 0) || undefined,
]);

const [environment, folder] = [{ ...process.env }, process.cwd()];

// Each file gets a store of its own, never the developer's. The cache is shared, so that in one run a DOS boots once
// and a source is assembled once. A test of a cold start gives its oracle another home, such as a scratchFolder().
const home = mkdtempSync(join(tmpdir(), "dos-oracle-home-"));
symlinkSync(inject("cacheFolder"), join(home, "cache"), "junction");
process.env.DOS_ORACLE_HOME = home;

afterAll(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
  process.chdir(folder);
  rmSync(home, { recursive: true, force: true });
  // The helpers in test/ make oracles and add hooks as they load, so the next file must load them again.
  vi.resetModules();
});
