import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createOracle } from "../../src/oracle/create.js";
import { loadSuite, readRecording, requestOf } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { filesOf } from "./sets.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const suite = loadSuite(packagePath("probes"), { reference: "drdos6" });

// 6.0 had several releases, and a recording binds only the disks that gave it. For others, differences are reported.
test.for(["drdos6", "drdos6-360"] as const)(
  "%s runs every probe to its end, and gives the recordings if they are of these disks",
  async (image, { annotate }) => {
    await oracle.images.import(image, filesOf(image));
    const differing = [];
    for (const testCase of suite.cases) {
      const { file } = testCase;
      const recording = readRecording(join(suite.folder, testCase.recording))!;
      const { outcome, exitCode, output, digest, provenance } = await oracle.run({
        ...(await requestOf(suite, testCase)),
        image,
      });
      // A batch file need not start any program.
      const ending = { file, outcome, exitCode: file.endsWith(".bat") ? (exitCode ?? 0) : exitCode };
      expect.soft(ending, output).toEqual({ file, outcome: "completed", exitCode: 0 });
      if (provenance.imageSha256 === recording.provenance.imageSha256) {
        expect.soft({ file, output, digest }).toEqual({ file, output: recording.output, digest: recording.digest });
      } else if (digest !== recording.digest) {
        differing.push(file);
      }
    }
    if (differing.length > 0) await annotate(`These disks answer otherwise in: ${differing.join(", ")}`);
  },
);
