import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../../contract/errors.js";

/** The lock is held for a few renames: one this old was left by a process that died. */
const STALE_MS = 10_000;
const RETRY_MS = 20;

/** Runs `change` while no other process changes the store in `folder`. Readers need no lock. */
export async function withLock(folder: string, change: () => void): Promise<void> {
  const { lock } = await import("proper-lockfile");
  mkdirSync(folder, { recursive: true });
  // The library tries again after any error, so one that will not pass is raised first.
  accessSync(folder, constants.W_OK);
  const lockfilePath = join(folder, "lock");
  const retries = { retries: (3 * STALE_MS) / RETRY_MS, factor: 1, minTimeout: RETRY_MS };
  const release = await lock(folder, { lockfilePath, stale: STALE_MS, retries }).catch((error) => {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    throw refusal(`The store is locked. If no import is running, remove ${lockfilePath}.`);
  });
  try {
    change();
  } finally {
    await release();
  }
}
