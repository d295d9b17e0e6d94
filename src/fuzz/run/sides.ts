import type { Batch, BatchAnswer } from "../../contract/batch.js";
import type { DriveOptions } from "../../contract/drives.js";
import type { CallOptions, Oracle } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import type { Candidate, CandidateReply } from "../../suite/candidates/candidate.js";
import type { Case } from "../case.js";
import { compareLogs, type Comparison, type Logs } from "../observe/compare.js";
import type { Field } from "../observe/fields.js";
import type { LogTarget } from "./layout.js";
import { readBatchLog, readConsoleLog, readFileLog, type Log } from "./log.js";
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
  /** As a request of its own, in which DOS also loads the program and ends it. By default it is part of a batch. */
  isWhole?: boolean;
  /** Change what must not matter: the clock, and where on the disk new files go. */
  isVaried?: boolean;
}

export interface Pair {
  oracle: Pick<Oracle, "run" | "runBatch">;
  /** The name of an image. */
  reference: string;
  candidate: Candidate;
  call: CallOptions;
}

interface Planned {
  case: Case;
  steps: PlannedStep[];
}

const NEVER_STARTED = "The candidate did not get as far as their first call.";

/** The reference and the candidate, and the ways in which both can hand back a log. */
export class Sides {
  readonly #pair: Pair;
  /** Stands in for the reference's answer, so that the candidate need not wait for that. */
  readonly #sample: Transcript;
  readonly #needsConsole: boolean;
  readonly #hasSameDisk: boolean;
  #takesBatches = true;
  /** Why the candidate could not be given some case. */
  readonly refusals = new Set<string>();

  private constructor(pair: Pair, sample: Transcript, needsConsole: boolean, hasSameDisk: boolean) {
    this.#pair = pair;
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
    return sides;
  }

  get takesBatches(): boolean {
    return this.#takesBatches;
  }

  /** Undefined if either side never gets as far as the first step. */
  async run(testCase: Case, options: RunOptions = {}): Promise<CaseRun | undefined> {
    return (await this.runAll([testCase], options))[0];
  }

  /** The same for cases that all have the same `drives`, which go to each side's worker together. */
  async runAll(cases: Case[], options: RunOptions = {}): Promise<(CaseRun | undefined)[]> {
    const { toConsole = false, isWhole = false, isVaried = false } = options;
    const planned = cases.map((each) => ({ case: each, steps: plan(each.steps) }));
    const batched = isWhole ? [] : await this.#batchLogs(planned, toConsole ? "console" : "memory", isVaried);
    const runs: (CaseRun | undefined)[] = [];
    for (const [index, one] of planned.entries()) {
      let logs = batched[index];
      if (logs && !printAlike(logs)) [logs] = await this.#batchLogs([one], "console", isVaried);
      logs ??= await this.#wholeLogs(one, toConsole, isVaried);
      runs.push(logs && { ...one, logs, ...compareLogs(one.case, one.steps, logs, this.#hasSameDisk) });
    }
    return runs;
  }

  async runReference({ steps: given, drives }: Case): Promise<Log | undefined> {
    const steps = plan(given);
    if (!this.#takesBatches) return readFileLog(await this.#askReference(requestOf(drives, steps, "file")), steps);
    const [answer] = await this.#askReferenceBatch(requestOf(drives, [], "memory"), batchOf([steps], "memory"));
    return answer && readBatchLog(answer, steps, "memory");
  }

  async runProbe(source: string, drives?: DriveOptions): Promise<[Transcript, CandidateReply]> {
    const request = { source, ...(drives && { drives }) };
    const transcript = await this.#askReference(request);
    return [transcript, await this.#pair.candidate.ask({ request, call: this.#pair.call, transcript })];
  }

  /** Undefined for each case that does not come to its end on both sides. */
  async #batchLogs(cases: Planned[], target: "memory" | "console", isVaried: boolean): Promise<(Logs | undefined)[]> {
    const { candidate, call } = this.#pair;
    if (!this.#takesBatches || !candidate.askBatch) return [];
    const [ofReference, ofCandidate] = this.#varied(requestOf(cases[0]?.case.drives, [], "memory"), isVaried);
    const batch = batchOf(
      cases.map(({ steps }) => steps),
      target,
    );
    const answers = await Promise.all([
      this.#askReferenceBatch(ofReference, batch),
      candidate.askBatch(ofCandidate, batch, call),
    ]);
    return cases.map(({ steps }, index) => {
      const [reference, other] = answers.map(({ [index]: answer }) => answer && readBatchLog(answer, steps, target));
      return reference && other && [reference, other];
    });
  }

  async #wholeLogs(one: Planned, toConsole: boolean, isVaried: boolean): Promise<Logs | undefined> {
    let logs = toConsole || this.#needsConsole ? undefined : await this.#requestLogs(one, "file", isVaried);
    if (!logs || (logs !== "refused" && !printAlike(logs))) logs = await this.#requestLogs(one, "console", isVaried);
    return logs === "refused" ? undefined : logs;
  }

  async #requestLogs(one: Planned, target: LogTarget, isVaried: boolean): Promise<Logs | "refused" | undefined> {
    const { candidate, call } = this.#pair;
    const [ofReference, request] = this.#varied(requestOf(one.case.drives, one.steps, target), isVaried);
    const [transcript, reply] = await Promise.all([
      this.#askReference(ofReference),
      candidate.ask({ request, call, transcript: this.#sample }),
    ]);
    if (reply.status !== "answered") {
      this.refusals.add(reply.reason);
      return "refused";
    }
    const [reference, other] = [transcript, reply.answer].map((answer) =>
      (target === "console" ? readConsoleLog : readFileLog)(answer, one.steps),
    );
    if (reference && !other && target === "console") this.refusals.add(NEVER_STARTED);
    return reference && other && [reference, other];
  }

  /** A candidate that cannot write a file may not be able to take one, and a host program has its host's clock. */
  #varied(request: Request, isVaried: boolean): [reference: Request, candidate: Request] {
    if (!isVaried) return [request, request];
    const withFiles = { ...request, files: OTHER_FILES };
    return [{ ...withFiles, clock: OTHER_CLOCK }, this.#needsConsole ? request : withFiles];
  }

  #askReference(request: Request): Promise<Transcript> {
    const { oracle, reference, call } = this.#pair;
    return oracle.run({ ...request, image: reference }, call);
  }

  async #askReferenceBatch(request: Request, batch: Batch): Promise<BatchAnswer[]> {
    const { oracle, reference, call } = this.#pair;
    return (await oracle.runBatch?.({ ...request, image: reference }, batch, call)) ?? [];
  }
}

/** How to run a case in which a difference of this group is looked for. A crash may come after the program's last step. */
export function optionsToShow(group: Field["group"]): RunOptions {
  return { toConsole: group === "end" || group === "output", isWhole: group === "end" };
}

function printAlike([reference, candidate]: Logs): boolean {
  return reference.printed === candidate.printed;
}
