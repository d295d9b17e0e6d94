import { existsSync } from "node:fs";
import { join } from "node:path";
import { isBroken } from "../../contract/check.js";
import { roleOf } from "../../suite/layout.js";
import { loadSuite, type SuiteCase } from "../../suite/load.js";
import { attempt } from "../../support/attempt.js";
import type { Base } from "./base.js";
import type { GateReport } from "./gate.js";
import { openProtection } from "./protect.js";

/**
 * The base, with the recorded cases that no commit holds protected too. One that `report` shows to be broken is left out:
 * nobody could make the gate pass if it could not be fixed.
 */
export function keepRecordedCases(base: Base, report?: GateReport): Base {
  const broken = new Set(report?.check?.results.filter(({ failure }) => isBroken(failure)).map(({ file }) => file));
  const sound = listRecordedCases(join(base.root, base.suite)).filter(({ file }) => !broken.has(file));
  const stems = new Set(sound.flatMap(({ file, recording }) => [stemOf(file), stemOf(recording)]));
  return stems.size === 0 ? base : openProtection(base).keepAdded((file) => stems.has(stemOf(file)));
}

function stemOf(file: string): string | undefined {
  return roleOf(file.toLowerCase())?.stem;
}

function listRecordedCases(folder: string): SuiteCase[] {
  // If the suite does not load, the gate says what is wrong with it.
  return attempt(() => loadSuite(folder))?.cases.filter(({ recording }) => existsSync(join(folder, recording))) ?? [];
}
