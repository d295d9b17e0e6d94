import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../contract/errors.js";
import type { Transcript } from "../contract/transcript.js";
import { writeFileAtomic } from "../support/atomic.js";
import { onHost } from "./files.js";

// A guest can write any bytes into a directory entry. These would mean something else than a name to some host.
const UNSAFE = /[\p{Cc}/:*?"<>|]|[. ]$|^(?=(CON|PRN|AUX|NUL|COM\d|LPT\d|CONIN\$|CONOUT\$) *(\.|$))./giu;

/** Windows has devices of these names. */
const PORT = /^(PRN|LPT1|COM1|AUX)$/;

/** Writes collected files below `folder`, never elsewhere and never through a link, and gives their paths. */
export function writeCollected(folder: string, files: Transcript["files"]): string[] {
  onHost("write", folder, () => mkdirSync(folder, { recursive: true }));
  return Object.entries(files).map(([dosPath, { base64 }]) => {
    let path = folder;
    for (const name of hostNames(dosPath)) {
      path = join(path, name);
      if (onHost("write", path, () => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink()) {
        throw refusal(`"${path}" is a symbolic link, and a collected file is never written through one. Remove it.`);
      }
    }
    // Replacing the file, not writing into it, also spares whatever a hard link shares with it.
    onHost("write", path, () => writeFileAtomic(path, Buffer.from(base64, "base64")));
    return path;
  });
}

/** What comes from another drive gets a name that no 8.3 name can be: `A.drive/NAME.TXT`, or `A.drive.img`. */
function hostNames(dosPath: string): string[] {
  if (PORT.test(dosPath)) return [process.platform === "win32" ? `${dosPath}-port` : dosPath];
  const [first = "", ...rest] = dosPath.split("\\");
  const drive = /^([ABD]):$/.exec(first)?.[1];
  if (drive === undefined) return [first, ...rest].map(hostName);
  return rest.length === 0 ? [`${drive}.drive.img`] : [`${drive}.drive`, ...rest.map(hostName)];
}

function hostName(name: string): string {
  const escape = (character: string): string => `%${Buffer.from(character).toString("hex").toUpperCase()}`;
  return name.replace(UNSAFE, escape) || "%";
}
