import { expect, test } from "vitest";
import { jsonChunks } from "../../src/http/json-chunks.js";

const MAX_CHUNK_BYTES = 4 * 1024 * 1024;
const LONG = "0123456789".repeat(1_000_000);

test.each<[string, unknown]>([
  ["a small value", { a: [1, null, "b"], absent: undefined }],
  ["a long text", LONG],
  ["a long text of escapes and surrogates", `"\\\n\ud83d${"\u{1f600}a".repeat(1_000_000)}`],
  ["long members among short and absent ones", { absent: undefined, a: 1, 'b"': { LONG }, c: [LONG, undefined, []] }],
  ["a long list", Array.from({ length: 100_000 }, (_, index) => ({ index, name: "some name of a call" }))],
  ["a large object of absent members", Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [at, undefined]))],
])("%s is written as JSON.stringify writes it, in small chunks", async (_, value) => {
  const chunks: Buffer[] = [];
  for await (const chunk of jsonChunks(value)) chunks.push(chunk);
  expect(Buffer.concat(chunks).equals(Buffer.from(JSON.stringify(value)))).toBe(true);
  expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(MAX_CHUNK_BYTES);
});
