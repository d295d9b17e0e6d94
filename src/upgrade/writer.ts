import { resolve } from "node:path";
import { onHost } from "../host/files.js";
import { listFiles, readText, relativePath } from "../suite/layout.js";
import { writeFileAtomic } from "../support/atomic.js";
import type { UpgradeReport } from "./report.js";

/** Writes a suite's files, each atomically, and notes what it did. Paths are absolute, or relative to `folder`. */
export class SuiteWriter {
  readonly recordings: string[] = [];
  readonly edits: UpgradeReport["edits"] = [];
  readonly problems: UpgradeReport["problems"] = [];
  #files: Map<string, string> | undefined;

  constructor(readonly folder: string) {}

  writeRecording(file: string, text: string): void {
    this.recordings.push(this.#write(file, text));
  }

  edit(file: string, content: Uint8Array | string, message: string): void {
    this.edits.push({ file: this.#write(file, content), message });
  }

  /** Adds a key to a case's options, and leaves the rest of that file as it is. */
  declare(caseName: string, key: string, value: unknown): void {
    this.#files ??= new Map(listFiles(this.folder).map((file) => [file.toLowerCase(), file]));
    const name = `${caseName}.case.json`;
    const existing = this.#files.get(name.toLowerCase());
    const entry = `"${key}": ${JSON.stringify(value)}`;
    const text = existing ? readText(resolve(this.folder, existing)) : "{}\n";
    const edited = text.replace(/\{(\s*)(\}?)/, (_, blanks, end) =>
      end ? `{ ${entry} }` : `{${blanks}${entry},${blanks || " "}`,
    );
    this.edit(existing ?? name, edited, `declared ${entry}`);
    this.#files.set(name.toLowerCase(), existing ?? name);
  }

  #write(file: string, content: Uint8Array | string): string {
    const path = resolve(this.folder, file);
    onHost("write", path, () => writeFileAtomic(path, content));
    return relativePath(this.folder, path);
  }
}
