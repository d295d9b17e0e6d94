import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Oracle } from "../../contract/oracle.js";
import { tryGit } from "../../host/git.js";
import { createOverlayReader } from "../../host/overlay.js";
import { attempt } from "../../support/attempt.js";
import { sha256, sha256OfJson } from "../../support/hash.js";
import { packagePath } from "../../support/paths.js";
import { readBootFiles } from "../candidates/boot-files.js";
import { requestWithoutRecording } from "../case-request.js";
import { asCaseError } from "../errors.js";
import { withFixtures } from "../fixtures.js";
import { readText } from "../layout.js";
import type { Suite, SuiteCase } from "../load.js";

/** The hashes by which a merge knows that a shard is of its own suite and candidate. No host path has a part in them. */
export interface Identity {
  release: string;
  cases: string;
  /** The candidate's files in the project. */
  candidate: string;
  /** The image or the program that the candidate names. A host that only merges need not have it. */
  installed?: string;
}

export function identifyRelease(): string {
  return readFileSync(packagePath("dist", "build-id.txt"), "utf8");
}

/** All that the verdicts on these cases depend on, but for the candidate. */
export async function identifyCases(suite: Suite, cases: SuiteCase[]): Promise<string> {
  const stored = (file: string): string | undefined =>
    attempt(() => readText(join(suite.folder, file)).replaceAll("\r\n", "\n"));
  const hashes = [];
  for (const testCase of cases) {
    const request = await requestWithoutRecording(suite, testCase).catch((error: unknown) => asCaseError(error).code);
    hashes.push(sha256OfJson([testCase, request, stored(testCase.recording) ?? "", stored(testCase.acceptance) ?? ""]));
  }
  const fixtures = await withFixtures(suite, async (overlay) => (overlay ? hashOverlay(overlay) : []));
  const { candidate, ...config } = suite.config;
  return sha256OfJson({ config, fixtures, hashes });
}

export async function identifyCandidate(
  oracle: Oracle,
  { folder, config: { candidate = "" } }: Suite,
): Promise<Pick<Identity, "candidate" | "installed">> {
  const identify = (files: unknown, installed?: string) => ({ candidate: sha256OfJson([candidate, files]), installed });
  const hashImage = async (image: string): Promise<string | undefined> =>
    (await oracle.images.list()).find(({ name }) => name === image)?.imageSha256;
  if (typeof candidate === "string") return identify([], await hashImage(candidate));
  if ("image" in candidate) return identify(readBootFiles(folder, candidate), await hashImage(candidate.image));
  if ("disk" in candidate) return identify(await hashPath(resolve(folder, candidate.disk)));

  // What a host program loads cannot be known, so the state of the project's tracked files stands for it.
  const words = candidate.command.replaceAll("{suite}", ".").match(/[^\s"'=;|&<>()]+/g) ?? [];
  const named = await Promise.all(words.map((word) => hashFile(resolve(folder, word))));
  const tracked = [attempt(() => tryGit(folder, "rev-parse", "HEAD^{tree}")), attempt(() => changesIn(folder))];
  const places = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, words[0] ?? ""));
  const program = places.find(isFile);
  return identify(
    [...named, ...tracked].map((each) => each ?? ""),
    program && (await hashFile(program)),
  );
}

function changesIn(folder: string): string {
  return sha256(tryGit(folder, "diff", "HEAD", "--full-index", "--no-ext-diff") ?? "");
}

async function hashOverlay(path: string): Promise<string[][]> {
  const { files } = await createOverlayReader().read(path);
  return files.map((file) => [file.path, file.sha256]).sort();
}

async function hashPath(path: string): Promise<unknown> {
  return (await hashFile(path)) ?? hashOverlay(path);
}

async function hashFile(path: string): Promise<string | undefined> {
  if (!isFile(path)) return undefined;
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) ?? false;
}
