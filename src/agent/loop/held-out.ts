import { isBroken } from "../../contract/check.js";
import { refusal } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { realPath } from "../../host/worktree.js";
import { EMPTY_SUITE } from "../../report/failure-text.js";
import type { AskOptions } from "../../suite/ask-reference.js";
import { recordedProvenance } from "../../suite/case-request.js";
import { checkSuite } from "../../suite/check.js";
import { asCaseError } from "../../suite/errors.js";
import { runCommands } from "../../host/commands.js";
import { displayPath, isWithin } from "../../suite/layout.js";
import { loadSuite, type Suite } from "../../suite/load.js";

export interface Grade {
  passed: number;
  total: number;
}

/** Loaded before the agent starts, so that a case which is gone by the end still counts. */
export function loadHeldOut(path: string, main: Suite): Suite {
  const suite = loadSuite(path);
  // A suite that needs an upgrade is refused now, and not after the agent's work.
  for (const testCase of suite.cases) recordedProvenance(suite, testCase);
  const shown = displayPath(suite.folder);
  if (isWithin(realPath(main.folder), realPath(suite.folder))) {
    throw refusal(`The held-out suite ${shown} lies in the suite, whose failures the agent sees. Move it out.`);
  }
  if (suite.cases.length === 0) throw refusal(`${shown}: ${EMPTY_SUITE}`);
  return suite;
}

/** Asks the suite's own candidate, or else that of `main`. Only the score is kept. `say` tells the person when that score is not the candidate's doing. */
export async function grade(
  oracle: Oracle,
  suite: Suite,
  main: Suite,
  options: AskOptions,
  say?: (message: string) => void,
): Promise<Grade> {
  const none = (why: string): Grade => {
    say?.(`No held-out case could be asked. ${why}`);
    return { passed: 0, total: suite.cases.length };
  };
  const build = await runCommands(suite.config.build, suite.folder, options.signal);
  if (build) return none(`The build command "${build.command}" ${build.ending}.`);
  const candidateOf = suite.config.candidate ? suite : main;
  const report = await checkSuite(oracle, suite, { ...options, candidateOf }).catch(asCaseError);
  if (report instanceof Error) return none(report.message);
  const { passed, total, results } = report;
  const broken = results.filter(({ failure }) => isBroken(failure)).length;
  if (broken > 0) {
    say?.(`${broken} of the held-out cases fail whatever the candidate does. See: dos-oracle check ${report.suite}`);
  }
  return { passed, total };
}
