import { LRUCache } from "lru-cache";
import type { BatchAnswer } from "../contract/batch.js";
import type { Marks } from "../contract/marks.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import { parseWith } from "../contract/parse.js";
import type { Request } from "../contract/request.js";
import { batchRequestSchema, type BatchReply } from "../contract/served-batch.js";
import { placesOf } from "../observe/coverage/places.js";
import { Reached } from "../observe/coverage/reached.js";
import { packPlaces } from "../oracle/packed-places.js";
import { SURVEY } from "../suite/coverage-boots.js";
import { marked } from "../suite/marked.js";
import { sha256OfJson } from "../support/hash.js";
import { asBuffer } from "../support/text.js";

/** An index of a system's files takes about 30 bytes for each of theirs. */
const KEPT_SYSTEMS = { max: 16, maxSize: 8 * 1024 * 1024 };

/** Answers `/v1/batch` in a worker. */
export class Batches {
  readonly #systems = new LRUCache<string, Reached>({
    ...KEPT_SYSTEMS,
    sizeCalculation: ({ files }) => files.reduce((sum, { bytes }) => sum + bytes.length, 1),
  });

  /** `identify` tells an image from one that had its name before. */
  constructor(
    private readonly oracle: Oracle,
    private readonly identify: (image: string | undefined) => string,
  ) {}

  async answer(body: unknown): Promise<BatchReply> {
    const { request, batch, forced, coverage } = parseWith(batchRequestSchema, body);
    if (batch) {
      const programs = batch.programs.map((program) => Buffer.from(program, "base64"));
      const answers = await this.oracle.runBatch(request, { ...batch, programs, forced, withMarks: !!coverage });
      const marks = answers.map((answer) => answer?.marks);
      return { answers: answers.map(asJson), coverage: coverage && cover(await this.#codeOf(coverage.system), marks) };
    }
    const run = (call: CallOptions) => this.oracle.run(request, call);
    if (!coverage) return { transcript: await run({ forced }) };
    const { system, from = "shell", ...options } = coverage;
    const { result, marks } = await marked({ from, ...options }, { forced }, run);
    return {
      transcript: result,
      coverage: cover(marks.files ? new Reached(marks) : await this.#codeOf(system), [marks]),
    };
  }

  /** Every call names its system, so a replica that has not seen that boot runs it now. */
  async #codeOf(system: Request): Promise<Reached> {
    const key = sha256OfJson([system, this.identify(system.image)]);
    let reached = this.#systems.get(key);
    if (reached) return reached;
    const boot = (call: CallOptions) => this.oracle.run({ ...SURVEY, ...system }, call);
    reached = new Reached((await marked({ from: "boot", withFiles: true }, {}, boot)).marks);
    this.#systems.set(key, reached);
    return reached;
  }
}

function cover(reached: Reached, runs: (Marks | undefined)[]): BatchReply["coverage"] {
  return packPlaces(runs.map((marks) => (marks ? placesOf(reached, marks) : new Uint32Array())));
}

function asJson(answer: BatchAnswer): NonNullable<BatchReply["answers"]>[number] {
  if (!answer) return null;
  const { output, result, effects } = answer;
  return { output: asBuffer(output).toString("base64"), result: asBuffer(result).toString("base64"), effects };
}
