import * as z from "zod";
import { refusal } from "../contract/errors.js";
import { fuzzImagesShape, fuzzSettingsShape, type FuzzReport, type RunControl } from "../contract/fuzz.js";
import type { Oracle } from "../contract/oracle.js";
import { parseWith } from "../contract/parse.js";
import { afterBuild } from "../suite/build.js";
import type { Candidate } from "../suite/candidates/candidate.js";
import { openCandidate } from "../suite/candidates/open.js";
import { withFixtures } from "../suite/fixtures.js";
import { CONFIG_FILE, displayPath } from "../suite/layout.js";
import { loadSuite, type Suite } from "../suite/load.js";
import { pairOfImages } from "./images.js";
import { KeptCorpus } from "./kept-corpus.js";
import { findKnownDifferences } from "./known.js";
import { prepareFolder, saveFindings } from "./save.js";
import { search } from "./search.js";

const optionsSchema = z.strictObject({
  ...fuzzSettingsShape,
  ...fuzzImagesShape,
  images: fuzzImagesShape.images.optional(),
  suite: z.string().min(1).optional(),
  /** A folder for the probes. */
  out: z.string().min(1).optional(),
  /** Adds the probes to the suite, with the reference's answers. */
  record: z.boolean().optional(),
  jobs: z.int().min(1).optional(),
});

export type FuzzOptions = z.infer<typeof optionsSchema> & RunControl;

/** Puts random sequences of DOS calls to a reference and a candidate, and writes each difference as a small probe. */
export async function fuzz(oracle: Oracle, { signal, onProgress, ...given }: FuzzOptions): Promise<FuzzReport> {
  const options = { ...parseWith(optionsSchema, given), signal, onProgress };
  checkSides(options);
  const { suite } = options;
  const run = (): Promise<FuzzReport> => searchAndSave(oracle, options);
  return suite === undefined ? run() : afterBuild(suite, run, signal);
}

async function searchAndSave(oracle: Oracle, options: FuzzOptions): Promise<FuzzReport> {
  const { images, out, record } = options;
  const suite = options.suite === undefined ? undefined : loadSuite(options.suite);
  if (out !== undefined) prepareFolder(out);
  const settings = { ...options, corpus: new KeptCorpus(suite ? [suite.config.reference, suite.folder] : images!) };
  const report = suite
    ? await searchSuite(oracle, suite, settings)
    : await search(pairOfImages(oracle, { ...options, images: images! }), settings);
  return saveFindings(oracle, report, { out, suite: record ? suite : undefined });
}

function checkSides({ suite, images, record, bootFiles, configSys }: FuzzOptions): void {
  if ((suite === undefined) === (images === undefined)) {
    throw refusal("Give either a suite, or two images: the reference, then the candidate.");
  }
  if (record && images)
    throw refusal("Only a suite can record findings. To keep their probes, name a folder for them.");
  if (suite !== undefined && (bootFiles ?? configSys) !== undefined) {
    throw refusal(`A suite has its candidate's boot files in its ${CONFIG_FILE}. Give them there, or give two images.`);
  }
}

async function searchSuite(oracle: Oracle, suite: Suite, options: FuzzOptions): Promise<FuzzReport> {
  const candidate = await openCandidate(oracle, suite);
  if (!candidate) {
    throw refusal(`The suite ${displayPath(suite.folder)} has no candidate. Name one in its ${CONFIG_FILE}.`);
  }
  const control = await openControl(oracle, suite);
  const { jobs, signal } = options;
  const { reference, masks } = suite.config;
  return withFixtures(suite, (overlay) =>
    search({ oracle, reference, candidate, control, masks, call: { overlay } }, options, () =>
      findKnownDifferences(oracle, suite, { jobs, signal }),
    ),
  );
}

/** The candidate's `loadSegment` is left out, since the reference's own code may lie there. */
export async function openControl(oracle: Oracle, { folder, config }: Suite): Promise<Candidate | undefined> {
  const { reference, candidate } = config;
  const launch = typeof candidate === "object" && "launch" in candidate ? candidate.launch : undefined;
  if (launch === undefined || launch === "shell") return undefined;
  return openCandidate(oracle, { folder, config: { candidate: { image: reference, bootFiles: {}, launch } } });
}
