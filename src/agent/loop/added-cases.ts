import { isBroken } from "../../suite/failure.js";
import { listFiles, roleOf } from "../../suite/layout.js";
import type { Suite } from "../../suite/load.js";
import { listNames } from "../../suite/report.js";
import type { Base } from "../gate/base.js";
import type { GateReport } from "../gate/gate.js";
import { openProtection } from "../gate/protect.js";

/**
 * The base, with the cases that have been added protected too. One that `report` shows to be broken is left out, with
 * its options and recordings: no later task could make the gate pass if it could not be fixed.
 */
export function keepSoundCases(base: Base, folder: string, report: GateReport | undefined): Base {
  const results = report?.check?.results.filter(({ failure }) => isBroken(failure)) ?? [];
  const stems = results.flatMap(({ file }) => roleOf(file.toLowerCase())?.stem ?? []);
  const isOfBroken = (file: string): boolean => {
    const found = roleOf(file.toLowerCase());
    return stems.some(
      (stem) => found?.stem === stem || (found?.role === "recording" && found.stem.startsWith(`${stem}.`)),
    );
  };
  return openProtection(base).keepAdded(listFiles(folder).filter(isOfBroken));
}

/** For the person who starts a loop. Throws if the base cannot protect the suite at all. */
export function describeUnprotected(base: Base, { cases }: Suite): string | undefined {
  const files = openProtection(base).findUnprotected(cases.map(({ file }) => file));
  if (files.length === 0) return undefined;
  return (
    `These cases are not in the base commit, so the agent may change or delete them: ${listNames(files)}. ` +
    "To protect them, commit them and run the loop with --base HEAD."
  );
}
