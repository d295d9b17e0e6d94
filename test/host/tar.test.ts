import fc from "fast-check";
import { expect, test } from "vitest";
import { OracleError } from "../../src/contract/errors.js";
import { readTar } from "../../src/host/tar.js";
import { toGzip, toTar } from "../support/containers.js";

test("a tar, gzipped or not, gives its files less the litter", async () => {
  const tar = await toTar({
    "./": { type: "directory" },
    "./sub/a.txt": "a\n",
    "./go.bat": "ver\n",
    "./sub/._a.txt": "resource fork",
    "./.git/link": { type: "symlink", linkname: "x" },
  });
  const expected = [
    { path: "SUB\\A.TXT", bytes: Buffer.from("a\n") },
    { path: "GO.BAT", bytes: Buffer.from("ver\r\n") },
  ];
  expect(await readTar(tar)).toEqual(expected);
  expect(await readTar(toGzip(tar))).toEqual(expected);
});

test.each([
  [{ "../a": "" }, 'The tar has "../a", which climbs out of it.'],
  [{ "/etc/a": "" }, 'The tar has "/etc/a", which climbs out of it.'],
  [{ "a\\..\\..\\b": "" }, 'The tar has "a\\..\\..\\b", which climbs out of it.'],
  [{ a: { type: "symlink", linkname: "b" } }, 'The tar has "a", which is a link.'],
  [{ a: { type: "link", linkname: "b" } }, 'The tar has "a", which is a link.'],
  [{ a: { type: "fifo" } }, 'The tar has "a", which is not a plain file.'],
  [{ "aux.c": "" }, '"aux.c" is the DOS device AUX, not a file name. Rename it in the tar, to _AUX.C for example.'],
  [{ "a.txt": "", "A.TXT": "" }, '"a.txt" and "A.TXT" are both C:\\A.TXT to DOS. Rename one.'],
] as const)("%j is refused by name", async (members, message) => {
  await expect(readTar(await toTar(members))).rejects.toThrow(message);
});

test("what is cut short, or no tar at all, is refused", async () => {
  const tar = await toTar({ a: "a".repeat(5000) });
  await expect(readTar(tar.subarray(0, 2048))).rejects.toThrow(
    "The tar is not a whole tar (unexpected end of data). Make one with: tar -czf files.tgz .",
  );
  for (const bytes of [toGzip(tar).subarray(0, -9), Buffer.from("text"), Buffer.alloc(0)]) {
    await expect(readTar(bytes)).rejects.toThrow("The tar is not a whole tar");
  }
});

test("a tar that stops before its end marker is refused, even between two entries", async () => {
  const tar = await toTar({ a: "a".repeat(512), b: "", [`.${"long".repeat(40)}`]: "c" });
  for (let length = 256; length <= tar.length - 1024; length += 256) {
    await expect(readTar(tar.subarray(0, length))).rejects.toThrow("(unexpected end of data)");
  }
});

test("zeros in place of any run of headers and data are refused while a file follows them", async () => {
  const tar = await toTar({ a: "a", empty: "", [`.${"long".repeat(40)}`]: "", zeros: Buffer.alloc(512), z: "z" });
  // Block 1 is the data of "a", and block 7 that of "zeros". The header of "z" is block 8.
  for (const first of [0, 2, 3, 4, 5, 6]) {
    for (let end = first + 1; end <= 8; end++) {
      const damaged = Buffer.from(tar).fill(0, first * 512, end * 512);
      await expect(readTar(damaged)).rejects.toThrow("(data follows a header of zeros)");
    }
  }
});

test.each([
  [{ "GNU.sparse.major": "1" }, "a sparse file"],
  [{ comment: "x".repeat(300_000) }, "over 256 KiB of headers for one file"],
  [Object.fromEntries(Array.from({ length: 257 }, (_, n) => [`k${n}`, "v"])), "over 256 pax records for one file"],
])("pax records that cannot be read are refused with the way to a plain tar (%#)", async (pax, feature) => {
  await expect(readTar(await toTar({ a: { type: "symlink", linkname: "b", pax } }))).rejects.toThrow(
    `The tar has ${feature}, which dos-oracle does not read. Make a plain one: mkdir files && tar`,
  );
});

test("a bomb is refused, whether it is a file or padding", async () => {
  const zeros = Array<Buffer>(5000).fill(toGzip(Buffer.alloc(1024 * 1024)));
  const header = (await toTar({ a: Buffer.alloc(25 * 1024 * 1024) })).subarray(0, 512);
  await expect(readTar(Buffer.concat([toGzip(header), ...zeros]))).rejects.toThrow("the limit of 24 MiB of files.");
  await expect(readTar(Buffer.concat(zeros))).rejects.toThrow("The tar unpacks to over 96 MiB. Leave some files out.");
});

test("a damaged tar gives files or a plain refusal", async () => {
  const tar = await toTar({ "sub/a.txt": "a", [`.${"long".repeat(40)}`]: "b" });
  const edits = fc.array(fc.tuple(fc.nat(tar.length - 1), fc.nat(255)), { maxLength: 4 });
  const property = fc.asyncProperty(edits, fc.nat(2 * tar.length), async (changes, length) => {
    const bytes = Buffer.from(tar);
    for (const [offset, byte] of changes) bytes[offset] = byte;
    return readTar(bytes.subarray(0, length)).then(Array.isArray, (error) => error instanceof OracleError);
  });
  await fc.assert(property, { seed: 1992, numRuns: 300 });
});
