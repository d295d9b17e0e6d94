import { expect, test } from "vitest";
import { pairOfImages } from "../../src/fuzz/images.js";
import { isPassable } from "../../src/fuzz/targets/confirm.js";
import { testOracle } from "../support/guests.js";
import { filesOf } from "./sets.js";

const oracle = await testOracle();

test("on MS-DOS, a probe that opens six files at once cannot be passed with FILES=8", async () => {
  await oracle.images.import("msdos622", filesOf("msdos622"));
  const pair = pairOfImages(oracle, { images: ["msdos622", "msdos622"] });
  const opening = (files: number) => {
    const creates = Array.from({ length: files }, (_, index) => `try "create", 3Ch, cx=0, dx="F${index}"`);
    return isPassable(pair, { source: ['%include "probe.inc"', ...creates].join("\n") }, "FILES=8\n");
  };
  expect([await opening(4), await opening(6)]).toEqual([true, false]);
});
