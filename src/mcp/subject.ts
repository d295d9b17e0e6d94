import { stat } from "node:fs/promises";
import { refusal } from "../contract/errors.js";
import type { Subject } from "../contract/keys/define.js";
import { parseWith } from "../contract/parse.js";
import { requestSchema, type Request } from "../contract/request.js";
import { withMainFile } from "../host/source-names.js";

export type ReadSubject = (path: string, encoding?: string) => Request | Promise<Request>;

/** The keys that are read here, before the oracle has checked the request. */
const earlyKeysSchema = requestSchema.pick({ includes: true, debug: true, encoding: true });

/** Replaces `path` with the keys that the file gives. Without it, the call must have one of `subjects`. */
export async function resolvePath<Input extends Request & { path?: string }>(
  { path, ...request }: Input,
  read: ReadSubject,
  subjects: readonly Subject[],
): Promise<Omit<Input, "path">> {
  const given = [...subjects.filter((key) => key in request), ...(path === undefined ? [] : ["path"])];
  // Commands may also come before one of the others.
  if (given.length === 0 || given.filter((key) => key !== "commands").length > 1) {
    const choice = subjects.map((key) => `"${key}"`).join(", ");
    throw refusal(`Give exactly one of ${choice} and, on stdio, "path".`);
  }
  if (path === undefined) return request;
  const found = await stat(path).catch(() => undefined);
  // Reading /dev/stdin, say, would take the protocol's own input.
  if (found && !found.isFile()) throw refusal(`"${path}" is not a plain file. Name one.`);
  const early = { includes: request.includes, debug: request.debug, encoding: request.encoding };
  const { includes: own, encoding } = parseWith(earlyKeysSchema, early);
  const fromFile = await read(path, encoding);
  const includes = (fromFile.includes ?? own) && { ...fromFile.includes, ...own };
  return withMainFile({ ...fromFile, ...request, ...(includes && { includes }) }, path);
}
