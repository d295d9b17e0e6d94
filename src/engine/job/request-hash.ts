/** `provenance.requestSha256`: each key counts by the rule in its declaration. To change a rule is to change the format of recordings. */
import { isDeepStrictEqual } from "node:util";
import type { Fingerprints } from "../../contract/keys/define.js";
import { KEY_LIST, type RequestKeyName } from "../../contract/keys/index.js";
import type { Request } from "../../contract/request.js";
import { sha256, sha256OfJson } from "../../support/hash.js";
import { contentBytes, encodeCp437 } from "../../support/text.js";
import { hashDrive } from "./request-hash-drive.js";

const FINGERPRINTS: Fingerprints = {
  content: (content) => sha256(contentBytes(content, "The text")),
  drive: hashDrive,
  input: (input, name) =>
    [input].flat().map((item) => {
      if (typeof item === "string") return sha256(encodeCp437(item.replace(/\r?\n/g, "\r"), `"${name}"`));
      return "disk" in item && typeof item.disk === "object" ? { ...item, disk: hashDrive(item.disk) } : item;
    }),
};

/** `prepared` has the part of each key whose rule is "prepared". */
export function requestSha256(request: Request, prepared: Partial<Record<RequestKeyName, unknown>>): string {
  const parts = KEY_LIST.map(([name, { hash, default: unset }]) => {
    if (hash === "prepared") return [name, prepared[name]];
    const value = request[name];
    if (hash === "never" || value === undefined || isDeepStrictEqual(value, unset)) return [name, undefined];
    return [name, hash === "value" ? value : hash(value, FINGERPRINTS)];
  });
  return sha256OfJson(Object.fromEntries(parts.filter(([, part]) => part !== undefined)));
}
