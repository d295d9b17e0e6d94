import { createHash } from "node:crypto";
import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { OracleError, invalidImage, messageOf } from "../contract/errors.js";
import { LIMITS, MIB } from "../contract/limits.js";
import type { ImportOptions } from "../contract/oracle.js";
import { importImage } from "./import.js";
import { readManifest } from "./manifest.js";
import type { StoreFolder } from "./store/store-folder.js";
import { checkReplaceable } from "./store/changes.js";

const PROGRESS_BYTES = 4 * MIB;

/** Downloads a system of the manifest, checks its hash, and imports it under its name there. */
export async function fetchImage(store: StoreFolder, name: string, options: ImportOptions): Promise<void> {
  const systems = readManifest();
  const system = systems.get(name);
  if (!system) {
    throw new OracleError(
      "unknown-image",
      `No free system named "${name}". To fetch: ${[...systems.keys()].join(", ")}. ` +
        "Bring any other with: dos-oracle image import <name> <file>...",
    );
  }
  checkReplaceable(store, name, options.force);
  const { url, members } = system;
  const folder = await mkdtemp(join(tmpdir(), "dos-oracle-fetch-"));
  try {
    const file = join(folder, posix.basename(new URL(url).pathname) || name);
    options.onProgress?.(`Downloading ${url}`);
    const sha256 = await download(url, file, options.onProgress).catch((error: unknown) => {
      const cause = messageOf((error instanceof Error && error.cause) || error);
      throw invalidImage(
        `Cannot download ${url}: ${cause}. Get it another way, then: dos-oracle image import ${name} <file>`,
      );
    });
    if (sha256 !== system.sha256) {
      throw invalidImage(
        `${url} has SHA-256 ${sha256}, not the pinned ${system.sha256}, and was not imported. Try again later.`,
      );
    }
    await importImage(store, name, [file], { ...options, members });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Gives the SHA-256 of what it wrote. */
async function download(url: string, path: string, onProgress?: (message: string) => void): Promise<string> {
  const response = await fetch(url);
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status}`);
  }
  const hash = createHash("sha256");
  const file = await open(path, "wx");
  try {
    let bytes = 0;
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      const passesMark = (bytes % PROGRESS_BYTES) + chunk.length >= PROGRESS_BYTES;
      bytes += chunk.length;
      if (bytes > LIMITS.imageBytes) throw new Error(`it is larger than ${LIMITS.imageBytes / MIB} MiB`);
      hash.update(chunk);
      await file.appendFile(chunk);
      if (passesMark) onProgress?.(`Downloaded ${Math.floor(bytes / MIB)} MiB`);
    }
  } finally {
    await file.close();
  }
  return hash.digest("hex");
}
