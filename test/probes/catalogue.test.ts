import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { CATALOGUE_PAGE, renderCatalogue } from "../../scripts/catalogue/page.js";
import { createOracle } from "../../src/oracle/create.js";
import { checkSuite, loadSuite, readRecording } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { RENAME_TABLE } from "./rename-table.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

test("FreeDOS gives every recording of the catalogue", async () => {
  const { results, total } = await checkSuite(oracle, loadSuite(packagePath("probes")));
  expect(results.filter(({ failure }) => failure)).toEqual([]);
  expect(total).toBeGreaterThanOrEqual(30);
});

test("the rename probe gives the published table", async () => {
  const source = readFileSync(packagePath("probes", "rename.asm"), "utf8");
  expect(await oracle.run({ source })).toMatchObject({ outcome: "completed", exitCode: 0, output: RENAME_TABLE });
});

test.each(["freedos", "drdos6", "msdos622"])(
  "on %s every probe was recorded to its end, with its set-up sound",
  (reference) => {
    const { folder, cases } = loadSuite(packagePath("probes"), { reference });
    const unsound = cases.filter(({ file, recording }) => {
      const answer = readRecording(join(folder, recording))?.answer ?? "";
      // A batch file need not start any program.
      if (file.endsWith(".bat") && /^outcome: completed\n(exit: none\n)+(?!exit)/.test(answer)) return false;
      return !/^outcome: completed\n(exit: .*\n)*exit: 0 \(normal\)\n(?!exit)/.test(answer);
    });
    expect(unsound).toEqual([]);
  },
);

test.each(["drdos6", "msdos622"])("each recording of %s answers the probe as it now stands", (image) => {
  const questions = (reference: string) => {
    const { folder, cases } = loadSuite(packagePath("probes"), { reference });
    return cases.map(({ name, recording }) => [name, readRecording(join(folder, recording))?.provenance.requestSha256]);
  };
  expect(questions(image)).toEqual(questions("freedos"));
});

test('docs/catalogue.md is what "npm run catalogue" makes of the recordings', () => {
  expect(readFileSync(CATALOGUE_PAGE, "utf8").replaceAll("\r\n", "\n")).toBe(renderCatalogue());
});
