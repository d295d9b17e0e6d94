import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tarEntries } from "../../../src/disk/containers/tar.js";
import { toTar } from "../../support/containers.js";
import { noise } from "../../support/disks.js";

test("a tar gives the same files wherever its chunks end, and whichever are read", async () => {
  const size = fc.oneof(fc.constantFrom(0, 512, 16_384, 65_536), fc.nat(70_000));
  const files = fc.array(fc.record({ size, isRead: fc.boolean(), isLong: fc.boolean() }), { maxLength: 6 });
  const property = fc.asyncProperty(files, fc.integer({ min: 100, max: 100_000 }), async (given, chunkBytes) => {
    const members = given.map(({ size, isLong }, n) => [`f${n}`.repeat(isLong ? 80 : 1), noise(size, n + 1)] as const);
    const tar = await toTar(Object.fromEntries(members));
    const chunks = [];
    for (let at = 0; at < tar.length; at += chunkBytes) chunks.push(tar.subarray(at, at + chunkBytes));
    let count = 0;
    for await (const { name, body } of tarEntries(Readable.from(chunks), Error)) {
      const [expectedName, bytes] = members[count]!;
      expect(name).toBe(expectedName);
      if (given[count++]!.isRead) expect((await buffer(body)).equals(bytes)).toBe(true);
    }
    expect(count).toBe(given.length);
  });
  await fc.assert(property, { seed: 1992, numRuns: 100 });
});
