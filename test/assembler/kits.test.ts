import { afterAll, expect, test } from "vitest";
import { kitNamed } from "../../src/assembler/kits.js";
import { createOracle } from "../../src/oracle/create.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const RELEASED = "1-8c66b2596be2";
const source = '%include "probe.inc"\nshow "at", here=here\nhere:';

test("the released kits have not been edited", () => {
  expect(kitNamed("2").name).toBe("2-d7b6021af11c");
  expect(kitNamed("1").name).toBe(RELEASED);
});

test("provenance names the kit only if the source included it", async () => {
  expect((await oracle.run({ source, kit: "1" })).provenance.kit).toBe(RELEASED);
  expect((await oracle.run({ source: "ret", kit: "1" })).provenance).not.toHaveProperty("kit");
  const own = await oracle.run({ source: '%include "probe.inc"', includes: { "probe.inc": "ret" } });
  expect(own.provenance).not.toHaveProperty("kit");
});

test("a kit is asked for by its version, its name or a copy, and none of them changes the request's hash", async () => {
  const { requestSha256 } = (await oracle.run({ source })).provenance;
  for (const keys of [{ kit: "1" }, { kit: RELEASED }, { includes: { "probe.inc": kitNamed("1").text } }]) {
    expect(await oracle.run({ source, ...keys })).toMatchObject({
      output: "at: here=011B\n",
      provenance: { kit: RELEASED, requestSha256 },
    });
  }
});

test("an unknown kit is refused", async () => {
  await expect(oracle.run({ source, kit: "99-0123456789ab" })).rejects.toMatchObject({
    code: "invalid-request",
    message: 'There is no kit "99-0123456789ab". Give 1 or 2, or upgrade dos-oracle if a newer release named it.',
  });
});
