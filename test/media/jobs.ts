import { afterAll, expect } from "vitest";
import { makesAnswerWrong } from "../../src/contract/caveats.js";
import type { Request } from "../../src/contract/request.js";
import type { Transcript } from "../../src/contract/transcript.js";
import { createOracle } from "../../src/oracle/create.js";
import type { SetName } from "./find.js";
import { IMAGES, filesOn, type Image } from "./products.js";
import { filesOf } from "./sets.js";

const TIME_LIMIT_MS = 120_000;

export type Files = Transcript["files"];

/** All the files of a product's disks, below `folder`. */
export async function filesOnDisks(name: SetName, folder = ""): Promise<Files> {
  const files = await filesOn(filesOf(name), folder);
  return Object.fromEntries(files.map(([path, bytes]) => [path, { base64: bytes.toString("base64") }]));
}

export function textOf({ files }: Transcript, path: string): string | undefined {
  return files[path] && Buffer.from(files[path].base64, "base64").toString("latin1");
}

/** An oracle that imports each system when it is first asked for. */
export async function softwareOracle() {
  const oracle = await createOracle({ workers: 0 });
  afterAll(() => oracle.close());
  const imported = new Set<Image>();

  async function run(image: Image, request: Request): Promise<Transcript> {
    if (!imported.has(image)) await oracle.images.import(image, IMAGES[image].flatMap(filesOf), { force: true });
    imported.add(image);
    return oracle.run({ image, timeLimitMs: TIME_LIMIT_MS, ...request });
  }

  /** The run must complete. It must also have no post-mortem and no wrong caveat, but the test goes on if it has. */
  async function job(image: Image, request: Request): Promise<Transcript> {
    const transcript = await run(image, request);
    expect(transcript.outcome, transcript.detail).toBe("completed");
    expect.soft(transcript.caveats.filter(makesAnswerWrong)).toEqual([]);
    expect.soft(transcript.postMortem?.reason, "the post-mortem").toBeUndefined();
    return transcript;
  }
  return { run, job };
}
