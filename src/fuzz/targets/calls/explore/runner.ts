import { isDeepStrictEqual } from "node:util";
import { OracleError } from "../../../../contract/errors.js";
import type { ForcedJump } from "../../../../contract/jumps.js";
import { asCaseError } from "../../../../suite/errors.js";
import { groupBy } from "../../../../support/group-by.js";
import { keyOf } from "../../../core/target.js";
import type { Reference, Variation } from "../../reference.js";
import type { Case } from "../case.js";
import { asOwnProcess } from "../own-process.js";
import { readBatchLog, type Log } from "../run/log.js";
import { plan, type PlannedStep } from "../run/plan.js";
import { batchOf, requestOf } from "../run/requests.js";
import type { CaseRun } from "../run/sides.js";

/** A forced jump often makes a loop endless. */
const FORCED_TIME_SHARE = 0.2;

export interface Ran {
  steps: PlannedStep[];
  log: Log;
}

/** Runs cases on the reference alone, in batches. It gives nothing for a case that does not come to its end. */
export class Runner {
  constructor(private readonly reference: Reference) {}

  async runMarked(cases: Case[]): Promise<(Ran | undefined)[]> {
    const results = new Map<Case, Ran | undefined>();
    for (const group of groupBy(cases, ({ setup }) => keyOf(setup ?? {})).values()) {
      (await this.#run(group, true)).forEach((ran, index) => results.set(group[index]!, ran));
    }
    return cases.map((testCase) => results.get(testCase));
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

  /** Whether each case logs or prints anything else with the jump forced. They have one set-up. */
  async changesWith(cases: Case[], forced: ForcedJump): Promise<boolean[]> {
    const { oracle, image, call } = this.reference;
    const usual = requestOf(cases[0]!.setup, [], "memory");
    const request = { ...usual, image, timeLimitMs: Math.ceil(usual.timeLimitMs! * FORCED_TIME_SHARE) };
    const batch = batchOf(
      cases.map(({ steps }) => plan(asOwnProcess(steps))),
      "unwatched",
    );
    const plain = await oracle.runBatch(request, batch, call).catch(asCaseError);
    if (plain instanceof OracleError) return [];
    const changed = await oracle.runBatch(request, { ...batch, forced }, call).catch(asCaseError);
    if (changed instanceof OracleError) return [];
    return plain.map((answer, at) => answer !== undefined && !isDeepStrictEqual(answer, changed[at]));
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
