import { cpSync, existsSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { Oracle } from "../../contract/oracle.js";
import { onHost } from "../../host/files.js";
import type { AskOptions } from "../../suite/ask-reference.js";
import { CONFIG_FILE, displayPath, roleOf } from "../../suite/layout.js";
import { loadSuite } from "../../suite/load.js";
import { recordSuite } from "../../suite/record.js";
import { packagePath } from "../../support/paths.js";
import type { InitStep } from "./step.js";

const FOLDER = "catalogue";
/** The assembler has the kit built in. */
const NOT_COPIED = [CONFIG_FILE, "kit", "probe.inc"];

/** Copies the shipped probes into a folder of the suite, and records them. One that the reference cannot answer is left out. */
export async function addCatalogue(oracle: Oracle, folder: string, options: AskOptions): Promise<InitStep[]> {
  const [from, to] = [packagePath("probes"), join(folder, FOLDER)];
  if (existsSync(to)) return [{ path: displayPath(to), action: "kept" }];
  const filter = (path: string): boolean => !path.endsWith(".transcript") && !NOT_COPIED.includes(relative(from, path));
  try {
    onHost("write", to, () => cpSync(from, to, { recursive: true, filter }));
    const suite = loadSuite(folder);
    const cases = suite.cases.filter(({ file }) => file.startsWith(`${FOLDER}/`));
    const { results } = await recordSuite(oracle, { ...suite, cases }, options);
    const refused = results.filter(({ status }) => status === "refused");
    for (const { file } of refused) {
      for (const name of [file, `${roleOf(file)?.stem}.case.json`]) rmSync(join(folder, name), { force: true });
    }
    return [
      { path: displayPath(to), action: "created" },
      ...refused.map(({ file, reason }): InitStep => {
        const path = displayPath(join(folder, file));
        return { path, action: "left out", reason: reason?.message.split("\n", 1)[0] };
      }),
    ];
  } catch (error) {
    // Half a catalogue would be kept by the next try.
    rmSync(to, { recursive: true, force: true });
    throw error;
  }
}
