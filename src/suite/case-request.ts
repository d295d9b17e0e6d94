import { join, resolve } from "node:path";
import type { Request } from "../contract/request.js";
import { RELEASED_KIT } from "../contract/sources.js";
import type { Provenance } from "../contract/transcript.js";
import { questionFromFile } from "../host/question.js";
import { displayPath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { readRecording } from "./recording.js";

/** What a case asks of the reference, less the fixtures, with the kit that its recording was made with. */
export async function requestOf(suite: Suite, testCase: SuiteCase): Promise<Request> {
  return withRecordedKit(await requestWithoutRecording(suite, testCase), recordedProvenance(suite, testCase));
}

/** The same for a host file, if that is one of the suite's cases. */
export async function requestOfFile(suite: Suite, path: string): Promise<Request | undefined> {
  const testCase = suite.cases.find(({ file }) => resolve(suite.folder, file) === resolve(path));
  return testCase && requestOf(suite, testCase);
}

export async function requestWithoutRecording(
  { folder, config }: Suite,
  { file, options }: SuiteCase,
): Promise<Request> {
  const { encoding = config.encoding } = options;
  const request: Request = { ...options, image: config.reference, ...(encoding && { encoding }) };
  const question = await questionFromFile(displayPath(join(folder, file)), encoding);
  const includes = options.includes && { includes: { ...question.includes, ...options.includes } };
  return { ...request, ...question, ...includes };
}

/** The request itself if it names a kit, needs none, or has no recording. */
export function withRecordedKit(request: Request, recorded: Provenance | undefined): Request {
  if (!recorded || request.kit !== undefined) return request;
  const kit = recorded.kit ?? (request.source === undefined ? undefined : RELEASED_KIT);
  return kit === undefined ? request : { ...request, kit };
}

/** Undefined also for a recording that cannot be read, which `checkRecording` reports. */
export function recordedProvenance({ folder }: Suite, { recording }: SuiteCase): Provenance | undefined {
  try {
    return readRecording(join(folder, recording))?.provenance;
  } catch {
    return undefined;
  }
}
