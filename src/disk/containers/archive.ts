import type { BlockSource } from "../../contract/block.js";
import { blaming, unsupportedInTar } from "./foreign.js";
import { gunzipped } from "./gzip.js";
import { HEAD_BYTES, identify } from "./identify.js";
import { chunksOf, peek, type Chunks, type Member } from "./streams.js";
import { tarEntries } from "./tar.js";
import { zipMembers } from "./zip.js";

/**
 * Gives `use` each member of a zip or a tar, gzipped or not, as it is: none is opened in turn. Says whether the file is
 * such an archive. The caller bounds what it reads of the members, and `counted` what is inflated on the way to them.
 */
export async function forEachMember(
  source: BlockSource,
  label: string,
  counted: (chunks: Chunks) => Chunks,
  use: (member: Member) => Promise<void>,
): Promise<boolean> {
  const container = { label, name: label, depth: 0, source };
  const { head, all } = await peek(chunksOf(source), HEAD_BYTES);
  const format = identify(head);
  if (format !== "zip" && format !== "tar" && format !== "gzip") return false;
  return blaming(container, format, async () => {
    const inner = format === "gzip" ? await peek(counted(gunzipped(all)), HEAD_BYTES) : { head, all };
    if (format === "gzip" && identify(inner.head) !== "tar") return false;
    const members =
      format === "zip" ? zipMembers(container, counted) : tarEntries(inner.all, unsupportedInTar(container));
    for await (const member of members) await use(member);
    return true;
  });
}

/** Whether a file is a tar, gzipped or not. A gzip that does not inflate is taken for one. */
export async function holdsTar(source: BlockSource): Promise<boolean> {
  const { head, all } = await peek(chunksOf(source), HEAD_BYTES);
  const format = identify(head);
  if (format !== "gzip") return format === "tar";
  return peek(gunzipped(all), HEAD_BYTES).then(
    (inner) => identify(inner.head) === "tar",
    () => true,
  );
}
