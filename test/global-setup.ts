import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  export interface ProvidedContext {
    cacheFolder: string;
  }
}

/** Makes the cache that all test files of one run share. Each run starts with it empty. */
export default function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "dos-oracle-cache-"));
  project.provide("cacheFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
