import type { Content } from "../contract/request.js";
import { sha256 } from "../support/hash.js";
import { sourceFiles, type ReadSource } from "./files.js";
import { kitCopiedBy } from "./kits.js";

/**
 * A source's part of `requestSha256`, as JSON: equal however an editor saved it and the files it includes, and with or
 * without a copy of a built-in kit, which `provenance.kit` names. Files for `incbin` count byte for byte.
 */
export function sourceIdentity(source: Content, includes?: Record<string, Content>, read?: ReadSource): unknown {
  const own = [...sourceFiles(source, includes, read)].filter(([name, content]) => !kitCopiedBy(name, content));
  return Object.fromEntries(
    own.map(([name, content]) => [name, { [typeof content === "string" ? "text" : "bytes"]: sha256(content) }]),
  );
}
