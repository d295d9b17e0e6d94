import { dirname, join, resolve } from "node:path";
import { refusal } from "../contract/errors.js";
import type { Request } from "../contract/request.js";
import type { Provenance } from "../contract/transcript.js";
import { questionFromFile } from "../host/question.js";
import { shellQuote } from "../support/shell.js";
import { readHostPaths } from "./host-paths.js";
import { displayPath, roleOf } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { readRecording, RECORDING_FORMAT, type Recording } from "./recording.js";

/** What a case asks of the reference, less the fixtures, with the kit that its recording was made with. */
export async function requestOf(suite: Suite, testCase: SuiteCase): Promise<Request> {
  const recorded = recordedProvenance(suite, testCase);
  return withRecordedKit(await requestWithoutRecording(suite, testCase), recorded);
}

/** The same for a host file, if that is one of the suite's cases. `encoding` takes the place of the case's own. */
export async function requestOfFile(suite: Suite, path: string, encoding?: string): Promise<Request | undefined> {
  const testCase = caseOfFile(suite, path);
  return (
    testCase && requestOf(suite, encoding ? { ...testCase, options: { ...testCase.options, encoding } } : testCase)
  );
}

/** The suite with the masks that apply to a host file, which are more if that is one of its cases. */
export function withMasksOfFile(suite: Suite, path: string): Suite {
  const { masks } = caseOfFile(suite, path) ?? suite.config;
  return { ...suite, config: { ...suite.config, masks } };
}

function caseOfFile({ folder, cases }: Suite, path: string): SuiteCase | undefined {
  return cases.find(({ file }) => resolve(folder, file) === resolve(path));
}

export async function requestWithoutRecording(
  { folder, config }: Suite,
  { file, options }: SuiteCase,
): Promise<Request> {
  const { encoding = config.encoding } = options;
  const path = join(folder, file);
  const keys = { ...options, image: config.reference, ...(encoding && { encoding }) };
  const request = await readHostPaths(keys, dirname(path));
  if (roleOf(file)?.role === "options") return request;
  const question = await questionFromFile(displayPath(path), encoding);
  const includes = request.includes && { includes: { ...question.includes, ...request.includes } };
  return { ...request, ...question, ...includes };
}

/** The request itself if it names a kit, needs none, or has no recording. */
export function withRecordedKit(request: Request, recorded: Provenance | undefined): Request {
  return recorded?.kit === undefined || request.kit !== undefined ? request : { ...request, kit: recorded.kit };
}

/** Refuses a recording of an earlier release. Undefined also for one that cannot be read, which `checkRecording` reports. */
export function recordedProvenance({ folder }: Suite, testCase: SuiteCase): Provenance | undefined {
  let recording: Recording | undefined;
  try {
    recording = readRecording(join(folder, testCase.recording));
  } catch {
    return undefined;
  }
  if (!recording || recording.format === RECORDING_FORMAT) return recording?.provenance;
  const suite = shellQuote(displayPath(folder));
  throw refusal(`The suite ${suite} has recordings of an earlier release. Run: dos-oracle upgrade ${suite}`);
}
