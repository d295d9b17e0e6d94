import { isDeepStrictEqual } from "node:util";
import { parseAssembleRequest, parseDiffRequest, parseRequest } from "../contract/parse.js";
import { diffResult, transcriptResult } from "../mcp/results.js";
import { patchOf } from "../oracle/diff.js";
import { parseFormBody } from "./form.js";
import { parseJsonBody } from "./json-body.js";
import { transcriptAsText } from "./plain-text.js";

/** The server's work whose time grows with a request or an answer. Each takes and gives plain data. */
export const HEAVY_WORK = {
  parseJsonBody,
  parseFormBody,
  parseRun: ifChangedBy(parseRequest),
  parseDiff: ifChangedBy(parseDiffRequest),
  parseAssemble: ifChangedBy(parseAssembleRequest),
  patchOf,
  transcriptAsText,
  transcriptResult,
  diffResult,
};

export type HeavyWork = typeof HEAVY_WORK;

export async function doWork(name: keyof HeavyWork, args: unknown[]): Promise<unknown> {
  return (HEAVY_WORK[name] as (...args: unknown[]) => unknown)(...args);
}

/** Parsing seldom changes a valid request, and then no copy of it need travel back. */
function ifChangedBy(parse: (given: unknown) => object): (given: unknown) => object | undefined {
  return (given) => {
    const parsed = parse(given);
    return isDeepStrictEqual(parsed, given) ? undefined : parsed;
  };
}
