import { join } from "node:path";
import type { BootDisk } from "../contract/block.js";
import { OracleError } from "../contract/errors.js";
import type { Request } from "../contract/request.js";
import type { ImageInfo, Transcript } from "../contract/transcript.js";
import { buildId } from "../engine/build-id.js";
import { SnapshotFiles } from "../engine/snapshots/snapshot-files.js";
import type { Store } from "../images/store.js";
import { sha256 } from "../support/hash.js";

type Details = Pick<ImageInfo, "drivers" | "utilities" | "freeMemoryBytes">;
type Ask = (request: Request, disk: BootDisk) => Promise<Transcript>;

const MAX_CACHE_BYTES = 1024 * 1024;

/**
 * The store, with each image's drivers, utilities and free memory. No record holds them: they are found when first asked
 * for, one image at a time, and kept in the cache. An image that cannot be asked is described without them.
 */
export function withImageDetails(store: Store, cache: string, ask: Ask): Store {
  const kept = new SnapshotFiles<Details>(join(cache, "image-details"), MAX_CACHE_BYTES);
  const known = new Map<string, Details>();
  let turn: Promise<unknown> = Promise.resolve();

  async function detailsOf(name: string): Promise<Details> {
    try {
      const disk = store.resolve(name);
      const key = sha256(`${buildId()} ${disk.diskSha256}`);
      let details = known.get(key) ?? kept.read(key);
      if (!details) kept.write(key, (details = await findDetails(disk, ask)));
      known.set(key, details);
      return structuredClone(details);
    } catch (error) {
      if (error instanceof OracleError) return {};
      throw error;
    }
  }

  async function describe(info: ImageInfo): Promise<ImageInfo> {
    const details = turn.then(() => detailsOf(info.name));
    turn = details.catch(() => {});
    return { ...info, ...(await details) };
  }

  return {
    ...store,
    list: async () => Promise.all((await store.list()).map(describe)),
    show: async (name) => describe(await store.show(name)),
    import: async (...args) => describe(await store.import(...args)),
    fetch: async (...args) => describe(await store.fetch(...args)),
  };
}

async function findDetails(disk: BootDisk, ask: Ask): Promise<Details> {
  const [{ readContents }, { FREE_MEMORY_REQUEST, freeMemoryOf }] = await Promise.all([
    import("../images/contents.js"),
    import("../images/free-memory.js"),
  ]);
  // First, because a call checks the disk's hash.
  const freeMemoryBytes = freeMemoryOf(await ask(FREE_MEMORY_REQUEST, disk));
  return { ...readContents(disk), ...(freeMemoryBytes !== undefined && { freeMemoryBytes }) };
}
