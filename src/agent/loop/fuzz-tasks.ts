import { OracleError, refusal } from "../../contract/errors.js";
import type { Finding } from "../../contract/fuzz.js";
import { fuzz } from "../../fuzz/index.js";
import { describeFinding } from "../../fuzz/report.js";
import { relativePath } from "../../suite/layout.js";
import { singleTask, type LoopTask } from "./tasks.js";
import type { Loop } from "./work.js";

/** Builds the candidate, fuzzes it and records what is found. Gives a task for each finding. */
export async function findTasks({ oracle, folder, options }: Loop, seconds: number): Promise<LoopTask[]> {
  const { jobs, signal, onMessage: say } = options;
  say?.(`Fuzzing for ${seconds} s.`);
  const { findings, cases, seed, warnings, error } = await fuzz(oracle, {
    suite: folder,
    seconds,
    record: true,
    jobs,
    signal,
  });
  if (signal?.aborted) throw new OracleError("aborted", "The loop was stopped. Run it again to resume.");
  say?.([...warnings, `Found ${findings.length} in ${cases} cases, with seed ${seed}.`].join("\n"));
  if (error !== undefined) throw refusal([error, ...findings.map(describeFinding)].join("\n\n"));
  return findings.map((finding) => taskOf(finding, relativePath(folder, finding.file ?? "")));
}

function taskOf(finding: Finding, file: string): LoopTask {
  const text = `Fuzzing has found a difference. Make the candidate answer as the reference does.\n\n${describeFinding(finding)}`;
  return { ...singleTask(text), name: file, cases: [file] };
}
