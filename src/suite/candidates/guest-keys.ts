import { basename, resolve } from "node:path";
import { refusal } from "../../contract/errors.js";
import { whyShellIsNeeded } from "../../contract/keys/launch.js";
import { DEBUG_LIMITS } from "../../contract/debug-options.js";
import type { Request } from "../../contract/request.js";
import { checkSymbolFiles, splitSegment } from "../../contract/symbol-files.js";
import { exactContent } from "../../host/content.js";
import { readHostFile } from "../../host/files.js";
import type { DiskCandidate, ImageCandidate } from "../config.js";

/** Gives the function that adds the candidate's own request keys to a request, or refuses the request. */
export function readGuestKeys(folder: string, config: ImageCandidate | DiskCandidate): (request: Request) => Request {
  const symbols = readSymbols(folder, [config.symbols ?? []].flat());
  return (request) => ({
    ...withLaunch(request, config),
    ...(symbols && { symbols: { ...symbols, ...request.symbols } }),
  });
}

/** The candidate's way of starting a program takes the place of a case's own. */
function withLaunch(request: Request, { launch = "shell", loadSegment }: ImageCandidate | DiskCandidate): Request {
  if (launch === "shell") return request;
  const reason = whyShellIsNeeded(request);
  if (reason) throw refusal(`The case needs a shell, and the candidate's "launch": "${launch}" uses none: ${reason}.`);
  const segment = launch === "direct" ? (loadSegment ?? request.loadSegment) : undefined;
  return { ...request, launch, loadSegment: segment };
}

/** By file name, or by path where two have one name. */
function readSymbols(folder: string, paths: string[]): Request["symbols"] {
  if (paths.length === 0) return undefined;
  const areDistinct = new Set(paths.map((path) => basename(path))).size === paths.length;
  const read = (path: string): Uint8Array =>
    readHostFile(resolve(folder, splitSegment(path).name), DEBUG_LIMITS.symbolBytes);
  const symbols = Object.fromEntries(
    paths.map((path) => [areDistinct ? basename(path) : path, exactContent(read(path))]),
  );
  checkSymbolFiles(symbols);
  return symbols;
}
