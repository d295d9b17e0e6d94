import type { CheckReport } from "../../contract/check.js";
import { OracleError, refusal } from "../../contract/errors.js";
import { explore } from "../../fuzz/index.js";
import { groupByCause, heading } from "../../report/check-text.js";
import { counted } from "../../support/text.js";
import { singleTask, type LoopTask } from "./tasks.js";
import type { Loop } from "./work.js";

/** Explores the reference, and gives the files of the cases that this has added to the suite. */
export async function exploreCases({ oracle, folder, options }: Loop, seconds: number): Promise<string[]> {
  const { jobs, signal, onMessage: say } = options;
  say?.(`Exploring for ${seconds} s.`);
  const { added, cases, seed, warnings, error } = await explore(oracle, { suite: folder, seconds, jobs, signal });
  if (signal?.aborted) throw new OracleError("aborted", "The loop was stopped. Run it again to resume.");
  say?.([...warnings, `Added ${counted(added.length, "case")} after trying ${cases}, with seed ${seed}.`].join("\n"));
  if (error !== undefined) throw refusal(error);
  return added.map(({ file }) => file);
}

/** Gives a task for each cause of which new cases fail, the commonest first. */
export function tasksOfRedCases(check: CheckReport, added: string[]): LoopTask[] {
  const isNew = new Set(added);
  const results = check.results.filter(({ file }) => isNew.has(file));
  return groupByCause({ ...check, results }, new Set()).map((group) => {
    const cases = group.cases.map(({ file }) => file);
    const text = `Exploring has added cases that fail: ${heading(group)}. Make the candidate answer as the reference does.`;
    return { ...singleTask(`${text}\n\nStart with ${cases[0]}.`), name: cases[0]!, cases };
  });
}
