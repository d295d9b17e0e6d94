import { resolve } from "node:path";
import { isSourceFile } from "../../contract/content.js";
import type { Request } from "../../contract/request.js";
import { dosPath } from "../../disk/names.js";
import { contentFromHost } from "../../host/content.js";
import { copiedText } from "../../host/editor-text.js";
import { readHostFile } from "../../host/files.js";
import { CTRL_Z } from "../../support/text-file.js";
import { contentBytes, decodeCp437 } from "../../support/text.js";
import type { ImageCandidate } from "../config.js";

export const CONFIG_SYS = "CONFIG.SYS";

/** What a candidate puts on its image. */
export interface BootFiles {
  image: string;
  /** By their path below C:\, in upper case. */
  files: NonNullable<Request["bootFiles"]>;
  configSys?: string;
}

export function readBootFiles(folder: string, { image, bootFiles }: ImageCandidate): BootFiles {
  const boot: BootFiles = { image, files: {} };
  for (const [name, host] of Object.entries(bootFiles)) {
    const path = resolve(folder, host);
    if (dosPath(name) === CONFIG_SYS)
      boot.configSys = decodeCp437(copiedText(path, readHostFile(path))).split(CTRL_Z, 1)[0];
    else boot.files[dosPath(name)] = contentFromHost(path, name);
  }
  return boot;
}

export function bootFilesOf(image: string, bootFiles: Request["bootFiles"] = {}, configSys?: string): BootFiles {
  const files = Object.fromEntries(Object.entries(bootFiles).map(([name, file]) => [dosPath(name), file]));
  const { [CONFIG_SYS]: file, ...others } = files;
  if (file === undefined || isSourceFile(file)) return { image, files, configSys };
  return { image, files: others, configSys: configSys ?? decodeCp437(contentBytes(file, CONFIG_SYS)) };
}

/** A case's own boot must not displace the candidate's, or the reference would be compared with itself. */
export function withBootFiles(request: Request, { files, configSys }: BootFiles): Request {
  if (configSys === undefined && Object.keys(files).length === 0) return request;
  const own = Object.fromEntries(Object.entries(request.bootFiles ?? {}).map(([name, file]) => [dosPath(name), file]));
  if (configSys === undefined) return { ...request, bootFiles: { ...own, ...files } };
  const { [CONFIG_SYS]: ownFile, ...others } = own;
  const ownLines =
    request.configSys ?? (ownFile && !isSourceFile(ownFile) ? decodeCp437(contentBytes(ownFile, CONFIG_SYS)) : "");
  return {
    ...request,
    bootFiles: { ...others, ...files },
    configSys: configSys.replace(/(?<=[^\n])$/, "\r\n") + ownLines,
  };
}
