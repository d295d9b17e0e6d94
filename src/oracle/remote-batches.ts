import type { Batch, BatchAnswer } from "../contract/batch.js";
import type { Marks } from "../contract/marks.js";
import type { CallOptions } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import { MAX_SERVED_PROGRAMS, batchReplySchema } from "../contract/served-batch.js";
import type { BatchReply, BatchRequest } from "../contract/served-batch.js";
import type { Transcript } from "../contract/transcript.js";
import { asBuffer } from "../support/text.js";
import { unpackPlaces } from "./packed-places.js";
import type { HttpClient } from "./remote-client.js";

/** The client of `/v1/batch`. `complete` adds the overlay and the default image to a request. */
export class RemoteBatches {
  constructor(
    private readonly client: HttpClient,
    private readonly complete: (request: Request, call: CallOptions) => Promise<Request>,
  ) {}

  /** Makes one run with `marks` or a `forced` jump. */
  async run(request: Request, call: CallOptions): Promise<Transcript> {
    const { take, ...options } = call.marks ?? {};
    const coverage = take && { ...options, system: await this.#systemOf(request, call) };
    const reply = await this.#send({ request, forced: call.forced, coverage }, call);
    take?.(marksOf(reply)[0]!);
    return reply.transcript!;
  }

  async runBatch(request: Request, batch: Batch, call: CallOptions): Promise<BatchAnswer[]> {
    const { result, forced, withMarks, withDamage } = batch;
    const coverage = withMarks ? { system: await this.#systemOf(request, call) } : undefined;
    const all = batch.programs.map((bytes) => asBuffer(bytes).toString("base64"));
    const answers: BatchAnswer[] = [];
    for (let first = 0; first < all.length; first += MAX_SERVED_PROGRAMS) {
      const programs = all.slice(first, first + MAX_SERVED_PROGRAMS);
      answers.push(
        ...answersOf(await this.#send({ request, batch: { programs, result, withDamage }, forced, coverage }, call)),
      );
    }
    return answers;
  }

  #systemOf({ image }: Request, call: CallOptions): Promise<Request> {
    return this.complete(call.system ?? { image }, call);
  }

  async #send(body: Omit<BatchRequest, "format">, call: CallOptions): Promise<BatchReply> {
    const whole: BatchRequest = { format: 1, ...body, request: await this.complete(body.request, call) };
    return this.client.call("v1/batch", batchReplySchema, whole, call.signal);
  }
}

function answersOf(reply: BatchReply): BatchAnswer[] {
  const marks = marksOf(reply);
  return (reply.answers ?? []).map((answer, index) => {
    if (!answer) return undefined;
    const [output, result] = [Buffer.from(answer.output, "base64"), Buffer.from(answer.result, "base64")];
    return { ...answer, output, result, ...(marks[index] && { marks: marks[index] }) };
  });
}

function marksOf({ coverage }: BatchReply): Marks[] {
  return coverage ? unpackPlaces(coverage).map((places) => ({ log: new Uint8Array(), places })) : [];
}
