import type { BatchAnswer } from "../../../../contract/batch.js";
import { OracleError } from "../../../../contract/errors.js";
import { asCaseError } from "../../../../suite/errors.js";
import { groupBy } from "../../../../support/group-by.js";
import type { JumpFinder } from "../../../core/explorable.js";
import { keyOf } from "../../../core/target.js";
import type { Reference, Variation } from "../../reference.js";
import type { Case } from "../case.js";
import { asOwnProcess } from "../own-process.js";
import { compareLogs, type Difference } from "../run/compare.js";
import { readBatchLog, type Log } from "../run/log.js";
import { plan, type PlannedStep } from "../run/plan.js";
import { batchOf, requestOf } from "../run/requests.js";
import type { CaseRun } from "../run/sides.js";

/** A forced jump often makes a loop endless. */
const FORCED_TIME_SHARE = 0.2;
/** A slow case would cost the search, and then every check, as much as fifty others. Only one with disks may wait longer. */
const SEARCH_LIMIT_MS = 600;

export interface Ran {
  steps: PlannedStep[];
  log: Log;
}

/** Runs cases on the reference alone, in batches. It gives nothing for a case that does not come to its end. */
export class Runner {
  constructor(private readonly reference: Reference) {}

  runMarked(cases: Case[]): Promise<(Ran | undefined)[]> {
    const hurried: Variation = (request) => (request.drives ? request : { ...request, timeLimitMs: SEARCH_LIMIT_MS });
    return bySetup(cases, (group) => this.#run(group, true, hurried));
  }

  async runReference(testCase: Case): Promise<Log | undefined> {
    return (await this.#run([testCase], false))[0]?.log;
  }

  /** The run's second side is the reference under its widest variation. */
  async runVaried(testCase: Case): Promise<CaseRun | undefined> {
    const [plain] = await this.#run([testCase], false);
    const [varied] = plain ? await this.#run([testCase], false, this.reference.variations[0]) : [];
    if (!plain || !varied) return undefined;
    return { case: testCase, steps: plain.steps, logs: [plain.log, varied.log], differences: [], compared: [] };
  }

  /** Whether each case has another result, or prints anything else, with the jump forced. */
  async changesWith(cases: Case[], jumpIn: JumpFinder): Promise<boolean[]> {
    return (await bySetup(cases, (group) => this.#changesWith(group, jumpIn))).map(Boolean);
  }

  async #changesWith(cases: Case[], jumpIn: JumpFinder): Promise<boolean[]> {
    const { oracle, image, call } = this.reference;
    const patient = requestOf(cases[0]!.setup, [], "memory");
    const request = { ...patient, image, timeLimitMs: Math.ceil(patient.timeLimitMs! * FORCED_TIME_SHARE) };
    const planned = cases.map(({ steps }) => plan(asOwnProcess(steps)));
    const batch = batchOf(planned, "unwatched");
    const plain = await oracle.runBatch(request, { ...batch, withMarks: true }, call).catch(asCaseError);
    if (plain instanceof OracleError) return [];
    const jumps = plain.map((answer) => answer?.marks && jumpIn(answer.marks));
    const asked = [...jumps.keys()].filter((at) => jumps[at]);
    if (asked.length === 0) return [];
    const forcing = { ...batch, programs: asked.map((at) => batch.programs[at]!), forced: jumps[asked[0]!] };
    const changed = await oracle.runBatch(request, forcing, call).catch(asCaseError);
    if (changed instanceof OracleError) return [];
    return planned.map((steps, at) => {
      if (!asked.includes(at)) return false;
      const logOf = (answer: BatchAnswer): Log | undefined => answer && readBatchLog(answer, steps, "memory");
      const [usual, other] = [logOf(plain[at]), logOf(changed[asked.indexOf(at)])];
      if (!usual || !other || usual.printed !== other.printed) return true;
      return compareLogs(cases[at]!, steps, [usual, other], false).differences.some(isPrinted);
    });
  }

  async #run(cases: Case[], withMarks: boolean, vary: Variation = (request) => request): Promise<(Ran | undefined)[]> {
    const { oracle, image, call } = this.reference;
    const planned = cases.map(({ steps }) => plan(asOwnProcess(steps)));
    const request = { ...vary(requestOf(cases[0]!.setup, [], "memory")), image };
    const answers = await oracle
      .runBatch(request, { ...batchOf(planned, "unwatched"), withMarks }, call)
      .catch(asCaseError);
    if (answers instanceof OracleError) return [];
    return planned.map((steps, index) => {
      const answer = answers[index];
      const log = answer && readBatchLog(answer, steps, "memory");
      return log && { steps, log };
    });
  }
}

/** A probe shows only some of the registers that a call must keep, and only for one call. */
function isPrinted({ field }: Difference): boolean {
  return field.group !== "kept";
}

/** Runs the cases of each set-up together. The results are in the order of the cases. */
async function bySetup<Result>(
  cases: Case[],
  run: (group: Case[]) => Promise<Result[]>,
): Promise<(Result | undefined)[]> {
  const results = new Map<Case, Result>();
  for (const group of groupBy(cases, ({ setup }) => keyOf(setup ?? {})).values())
    (await run(group)).forEach((result, index) => results.set(group[index]!, result));
  return cases.map((testCase) => results.get(testCase));
}
