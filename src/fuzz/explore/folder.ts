import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { SUCCESS } from "../../compare/requirement.js";
import type { Oracle } from "../../contract/oracle.js";
import { onHost } from "../../host/files.js";
import type { AskOptions } from "../../suite/ask-reference.js";
import { displayPath } from "../../suite/layout.js";
import { loadSuite, type Suite } from "../../suite/load.js";
import { recordSuite } from "../../suite/record.js";
import { writeFileAtomic } from "../../support/atomic.js";
import type { Probe } from "./probes.js";

const EXPLORED_FOLDER = "explored";

interface Added {
  /** Its path in the suite. */
  file: string;
  probe: Probe;
}

/** Called before the run, so that a folder which cannot be made costs no time. */
export function prepareFolder({ folder }: Suite): void {
  const path = join(folder, EXPLORED_FOLDER);
  onHost("write", displayPath(path), () => mkdirSync(path, { recursive: true }));
}

/** Writes and records the probes. One that gets no recording is taken out again, since it would fail every check. */
export async function addProbes(
  oracle: Oracle,
  suite: Suite,
  probes: Probe[],
  options: AskOptions,
): Promise<{ added: Added[]; warnings: string[] }> {
  const pathOf = (file: string): string => join(suite.folder, file);
  const write = (file: string, text: string): void =>
    onHost("write", displayPath(pathOf(file)), () => writeFileAtomic(pathOf(file), text));
  const byFile = new Map<string, Probe>(
    probes.map((probe) => [`${EXPLORED_FOLDER}/${probe.name}.${probe.written.extension}`, probe]),
  );
  const unrecorded = new Map<string, string[]>();
  const warnings: string[] = [];
  const added: Added[] = [];
  try {
    for (const [file, probe] of byFile) {
      const files = filesOf(suite, file, probe);
      if (files.some(([name]) => existsSync(pathOf(name)))) continue;
      unrecorded.set(
        file,
        files.map(([name]) => name),
      );
      for (const [name, text] of files) write(name, text);
    }
    if (unrecorded.size === 0) return { added, warnings };
    const loaded = loadSuite(suite.folder);
    const cases = loaded.cases.filter(({ file }) => unrecorded.has(file));
    for (const { file, status, reason } of (await recordSuite(oracle, { ...loaded, cases }, options)).results) {
      if (status === "refused") {
        warnings.push(`${file} was left out. ${reason?.message}`);
        continue;
      }
      unrecorded.delete(file);
      const probe = byFile.get(file)!;
      added.push({ file, probe });
    }
    return { added, warnings };
  } finally {
    for (const file of [...unrecorded.values()].flat()) rmSync(pathOf(file), { force: true });
  }
}

/** The options come first, so that no case is ever there without them. */
function filesOf({ config }: Suite, file: string, { name, written }: Probe): [name: string, text: string][] {
  // Every probe exits with 0 and is in UTF-8, whatever the suite says of its other cases.
  const options = {
    ...(config.encoding !== undefined && { encoding: "utf-8" }),
    ...written.options,
    ...(!isDeepStrictEqual(config.require ?? SUCCESS, SUCCESS) && { require: SUCCESS }),
  };
  if (written.extension === "case.json")
    return [[file, `${JSON.stringify({ comment: written.source, ...options }, undefined, 2)}\n`]];
  const source: [string, string] = [file, written.source];
  if (Object.keys(options).length === 0) return [source];
  return [[`${EXPLORED_FOLDER}/${name}.case.json`, `${JSON.stringify(options, undefined, 2)}\n`], source];
}
