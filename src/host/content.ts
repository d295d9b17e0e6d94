import { LIMITS } from "../contract/limits.js";
import { decodeText, LINE_END } from "../support/text-file.js";
import { asBuffer, decodeCp437 } from "../support/text.js";
import { bytesForDos, dosText } from "./editor-text.js";
import { readHostFile } from "./files.js";

/** A host file as the content of `dosName`: byte for byte, unless that is a batch file. */
export function contentFromHost(path: string, dosName: string = path): { base64: string } {
  return exactContent(bytesForDos(dosName, readHostFile(path)));
}

/** A host text file as the text of a request. */
export function textFromHost(path: string, encoding?: string): string {
  return decodeCp437(dosText(readHostFile(path), path, encoding));
}

export function sourceFromHost(path: string, encoding?: string): string {
  return decodeText(readHostFile(path, LIMITS.sourceBytes), path, encoding).replace(LINE_END, "\n");
}

export function exactContent(bytes: Uint8Array): { base64: string } {
  return { base64: asBuffer(bytes).toString("base64") };
}
