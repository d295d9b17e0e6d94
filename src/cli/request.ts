import { statSync } from "node:fs";
import { refusal } from "../contract/errors.js";
import type { HostFiles } from "../contract/keys/flags.js";
import { KEY_LIST } from "../contract/keys/index.js";
import type { Request } from "../contract/request.js";
import { exactContent, textFromHost } from "../host/content.js";
import { readFileFlags } from "../host/file-flags.js";
import { onHost, readHostFile } from "../host/files.js";
import type { AskingFlags } from "./asking-flags.js";

const HOST_FILES: Omit<HostFiles, "text"> = {
  kind(path) {
    const stats = onHost("read", path, () => statSync(path, { throwIfNoEntry: false }));
    return !stats ? "missing" : stats.isDirectory() ? "folder" : "file";
  },
  bytes: (path, limit) => exactContent(readHostFile(path, limit)),
  files: readFileFlags,
  folder: async (path) => (await import("../host/overlay.js")).filesOfOverlay(path),
};

/** The keys of a request that the flags give. Each is there only if a flag of it is, as in a request written by hand. */
export async function requestFromFlags(flags: AskingFlags & { image?: string }): Promise<Request> {
  if (flags.out !== undefined && !flags.collect) {
    throw refusal("--out has nothing to write. Name the files, as in: --collect '*.TXT'");
  }
  const given: Record<string, unknown> = { ...flags };
  const host: HostFiles = { ...HOST_FILES, text: (path) => textFromHost(path, flags.encoding) };
  const request: Record<string, unknown> = {};
  for (const [name, key] of KEY_LIST) {
    const used = Object.keys(key.flags ?? {}).find((flag) => given[flag] !== undefined);
    if (used === undefined) continue;
    const value = key.fromFlags ? await key.fromFlags(given, host) : given[used];
    if (value !== undefined) request[name] = value;
  }
  return request;
}

/** A question with the keys of the flags. The lines of `--before` run ahead of its own, and any other key replaces its own. */
export function withKeys(question: Request, keys: Request): Request {
  const commands = [...(keys.commands ?? []), ...(question.commands ?? [])];
  return { ...question, ...keys, ...(commands.length > 0 && { commands }) };
}
