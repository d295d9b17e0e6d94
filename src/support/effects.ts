import { EFFECT_LIMITS, fileKey, type Effects, type FileChange, type Range } from "../contract/effects.js";
import { sha256, sha256OfJson } from "./hash.js";

/** A change with its whole content. */
export interface FullChange extends FileChange {
  content?: Buffer;
}

/** The fields of a change that tell of its content. */
export function describeContent(
  content: Buffer,
  ranges: Range[],
): Pick<FullChange, "unspecified" | "content"> & { sha256: string } {
  if (ranges.length === 0) return { sha256: sha256(content), content };
  const specified = Buffer.from(content);
  for (const { start, end } of ranges) specified.subarray(start, end).fill(0);
  return { sha256: sha256(content), unspecified: { ranges, sha256: sha256(specified) }, content };
}

/** Sorts the files, cuts each list to its limit, and gives the content of small files. */
export function withinLimits(effects: Omit<Effects, "files"> & { files: FullChange[] }): Effects {
  const { entries, fileBytes, contentBytes } = EFFECT_LIMITS;
  const { openFiles, screen, prompts, damage } = effects;
  const sorted = effects.files.toSorted((a, b) => (fileKey(a) < fileKey(b) ? -1 : 1));
  let room: number = contentBytes;
  const files = sorted.slice(0, entries).map(({ content, ...change }) => {
    if (!content || content.length > Math.min(fileBytes, room)) return change;
    room -= content.length;
    return { ...change, base64: content.toString("base64") };
  });
  const rest = [
    sorted.slice(entries).map((file) => [fileKey(file), file.unspecified?.sha256 ?? file.sha256 ?? file.type]),
    screen?.only.slice(entries) ?? [],
    screen?.missing.slice(entries) ?? [],
    damage.slice(entries).map(({ kind }) => kind),
  ];
  return {
    files,
    openFiles,
    ...(screen && { screen: { only: screen.only.slice(0, entries), missing: screen.missing.slice(0, entries) } }),
    ...(prompts && { prompts }),
    damage: damage.slice(0, entries),
    ...(rest.some((list) => list.length > 0) && { restSha256: sha256OfJson(rest) }),
  };
}
