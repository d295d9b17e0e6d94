import type { Request } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";

/** A warning if DOS read none of the request's boot files, as when a kernel has a name that the image does not boot. */
export function unreadBootFiles({ bootFiles = {} }: Request, { filesRead, filesReadByBoot }: Transcript): string[] {
  const names = Object.keys(bootFiles).map((name) =>
    name
      .toUpperCase()
      .replaceAll("/", "\\")
      .replace(/^(C:)?\\?/, ""),
  );
  if (names.length === 0 || !filesRead?.length || names.some((name) => filesRead.includes(name))) return [];
  const booted = filesReadByBoot?.length ? ` The boot read ${filesReadByBoot.join(", ")}.` : "";
  return [
    `${names.join(", ")} ${names.length === 1 ? "was" : "were"} never read, so the answer is the image's own.${booted}`,
  ];
}
