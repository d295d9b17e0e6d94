import type { Batch, BatchAnswer } from "../../../../contract/batch.js";
import type { Request } from "../../../../contract/request.js";
import type { Transcript } from "../../../../contract/transcript.js";
import type { Case } from "../case.js";
import { compareLogs, type Comparison, type Logs } from "./compare.js";
import type { Field } from "../../../../calls/fields.js";
import { firstNewDamage } from "../../confirm.js";
import { withDriversMoved } from "../../move-drivers.js";
import { unlessStopped, type Pair } from "../../pair.js";
import type { LogTarget } from "./layout.js";
import { neverStarted, readBatchLog, readConsoleLog, readFileLog, type Log } from "./log.js";
import { plan, type PlannedStep } from "./plan.js";
import { OTHER_CLOCK, OTHER_FILES, batchOf, requestOf } from "./requests.js";

/** A case, as both sides have run it. */
export interface CaseRun extends Comparison {
  case: Case;
  steps: PlannedStep[];
  logs: Logs;
}

export interface RunOptions {
  /** Go straight to the slow log, which tells where a side stops and what each call prints. */
  toConsole?: boolean;
  /** Make it a request of its own, in which DOS also loads the program and ends it. By default it is part of a batch. */
  isStandalone?: boolean;
  /** Change what must not matter: the clock, and where on the disk new files go. */
  isVaried?: boolean;
  /** Give each run of a batch its `marks`. */
  withMarks?: boolean;
}

interface Planned {
  case: Case;
  steps: PlannedStep[];
}

/** The reference and the candidate, and the ways in which both can hand back a log. */
export class Sides {
  readonly pair: Pair;
  /** The reference against itself, where the candidate has a launch of its own. */
  control: Sides | undefined;
  /** Stands in for the reference's answer, so that the candidate need not wait for that. */
  readonly #sample: Transcript;
  readonly #needsConsole: boolean;
  readonly #hasSameDisk: boolean;
  #takesBatches = true;
  /** Why some cases were left out. */
  readonly refusals = new Set<string>();

  private constructor(pair: Pair, sample: Transcript, needsConsole: boolean, hasSameDisk: boolean) {
    this.pair = pair;
    this.#sample = sample;
    this.#needsConsole = needsConsole;
    this.#hasSameDisk = hasSameDisk;
  }

  /** Finds out, with a case of no steps, whether both sides can write a file, and whether both take batches. */
  static async open(pair: Pair): Promise<Sides> {
    const empty = { case: { steps: [] }, steps: [] };
    const request = requestOf(undefined, [], "file");
    const transcript = await pair.oracle.run({ ...request, image: pair.reference }, pair.call);
    const reply = await pair.candidate.ask({ request, call: pair.call, transcript });
    const canWrite = reply.status === "answered" && readFileLog(reply.answer, []) && readFileLog(transcript, []);
    const hasSameDisk = reply.transcript?.provenance.imageSha256 === transcript.provenance.imageSha256;
    const sides = new Sides(pair, transcript, !canWrite, hasSameDisk);
    sides.#takesBatches = (await sides.#batchLogs([empty], "memory", false))[0] !== undefined;
    sides.control = pair.control && (await Sides.open({ ...pair, candidate: pair.control, control: undefined }));
    return sides;
  }

  get takesBatches(): boolean {
    return this.#takesBatches;
  }

  /** Gives nothing if either side never gets as far as the first step. */
  async run(testCase: Case, options: RunOptions = {}): Promise<CaseRun | undefined> {
    return (await this.runAll([testCase], options))[0];
  }

  /** Runs cases that all have the same `setup`. They go to each side's worker together. */
  async runAll(cases: Case[], options: RunOptions = {}): Promise<(CaseRun | undefined)[]> {
    return (await unlessStopped(this.pair.call.signal, () => this.#runAll(cases, options))) ?? [];
  }

  /** Runs a case on the reference alone. */
  async runReference(testCase: Case): Promise<Log | undefined> {
    return unlessStopped(this.pair.call.signal, () => this.#runReference(testCase));
  }

  async #runAll(cases: Case[], options: RunOptions): Promise<(CaseRun | undefined)[]> {
    const { toConsole = false, isStandalone = false, isVaried = false, withMarks } = options;
    const planned = cases.map((each) => ({ case: each, steps: plan(each.steps) }));
    const batched = isStandalone
      ? []
      : await this.#batchLogs(planned, toConsole ? "console" : "memory", isVaried, withMarks);
    const runs: (CaseRun | undefined)[] = [];
    for (const [index, one] of planned.entries()) {
      let logs = batched[index];
      const marks = logs && { reference: logs[0].marks, candidate: logs[1].marks };
      if (logs && !printAlike(logs)) [logs] = await this.#batchLogs([one], "console", isVaried);
      // A case that has not ended in its batch would leave no file to read.
      logs ??= await this.#standaloneLogs(one, toConsole || batched.length > 0, isVaried);
      runs.push(logs && { ...one, logs, marks, ...compareLogs(one.case, one.steps, logs, this.#hasSameDisk) });
    }
    return runs;
  }

  async #runReference({ steps: given, setup }: Case): Promise<Log | undefined> {
    const steps = plan(given);
    if (!this.#takesBatches) return readFileLog(await this.#askReference(requestOf(setup, steps, "file")), steps);
    const [answer] = await this.#askReferenceBatch(requestOf(setup, [], "memory"), batchOf([steps], "memory"));
    return answer && readBatchLog(answer, steps, "memory");
  }

  /** Gives no logs for a case that does not come to its end on both sides. */
  async #batchLogs(
    cases: Planned[],
    target: "memory" | "console",
    isVaried: boolean,
    withMarks?: boolean,
  ): Promise<(Logs | undefined)[]> {
    const { candidate, call } = this.pair;
    if (!this.#takesBatches || !candidate.askBatch) return [];
    const [ofReference, ofCandidate] = this.#varied(requestOf(cases[0]?.case.setup, [], "memory"), isVaried);
    const programs = cases.map(({ steps }) => steps);
    const batch = { ...batchOf(programs, target), withMarks, withDamage: true };
    const answers = await Promise.all([
      this.#askReferenceBatch(ofReference, batch),
      candidate.askBatch(ofCandidate, batch, call),
    ]);
    return cases.map(({ steps }, index) => {
      const [reference, other] = answers.map(({ [index]: answer }) => answer && readBatchLog(answer, steps, target));
      const damage = firstNewDamage(answers[0][index] ?? {}, answers[1][index] ?? {})?.kind;
      return reference && other && [reference, { ...other, damage }];
    });
  }

  async #standaloneLogs(one: Planned, toConsole: boolean, isVaried: boolean): Promise<Logs | undefined> {
    let logs = toConsole || this.#needsConsole ? undefined : await this.#requestLogs(one, "file", isVaried);
    // Damage may come from the writing of the log itself.
    if (!logs || (logs !== "refused" && (!printAlike(logs) || logs[1].damage)))
      logs = await this.#requestLogs(one, "console", isVaried);
    return logs === "refused" ? undefined : logs;
  }

  async #requestLogs(one: Planned, target: LogTarget, isVaried: boolean): Promise<Logs | "refused" | undefined> {
    const { candidate, call } = this.pair;
    const [ofReference, request] = this.#varied(requestOf(one.case.setup, one.steps, target), isVaried);
    const [transcript, reply] = await Promise.all([
      this.#askReference(ofReference),
      candidate.ask({ request, call, transcript: this.#sample }),
    ]);
    if (reply.status === "does-not-boot" && one.case.setup) {
      const reference = (target === "console" ? readConsoleLog : readFileLog)(transcript, one.steps);
      return reference ? [reference, neverStarted(reference)] : "refused";
    }
    if (reply.status !== "answered") {
      this.refusals.add(reply.reason);
      return "refused";
    }
    const [reference, other] = [transcript, reply.answer].map((answer) =>
      (target === "console" ? readConsoleLog : readFileLog)(answer, one.steps),
    );
    if (reference && !other && target === "console") return [reference, neverStarted(reference)];
    return reference && other && [reference, { ...other, damage: firstNewDamage(transcript, reply.answer)?.kind }];
  }

  /** A candidate that cannot write a file may not be able to take one, and a host program has its host's clock. */
  #varied(request: Request, isVaried: boolean): [reference: Request, candidate: Request] {
    if (!isVaried) return [request, request];
    const withFiles = { ...request, files: { ...request.files, ...OTHER_FILES } };
    return [withDriversMoved({ ...withFiles, clock: OTHER_CLOCK }), this.#needsConsole ? request : withFiles];
  }

  #askReference(request: Request): Promise<Transcript> {
    const { oracle, reference, call } = this.pair;
    return oracle.run({ ...request, image: reference }, call);
  }

  async #askReferenceBatch(request: Request, batch: Batch): Promise<BatchAnswer[]> {
    const { oracle, reference, call } = this.pair;
    return oracle.runBatch({ ...request, image: reference }, batch, call);
  }
}

/** How to run a case in which a difference of this group is looked for. A crash may come after the program's last step. */
export function optionsToShow(group: Field["group"]): RunOptions {
  return { toConsole: group === "end" || group === "output", isStandalone: group === "end" };
}

function printAlike([reference, candidate]: Logs): boolean {
  return reference.printed === candidate.printed;
}
