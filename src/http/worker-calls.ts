/** What a server's workers do: all the work whose time grows with a request or an answer. */
import { DEFAULTS } from "../contract/limits.js";
import type { Oracle, OracleOptions } from "../contract/oracle.js";
import type { AssembleRequest, DiffRequest, Request } from "../contract/request.js";
import { parseServedFuzzRequest, refuseLargeBootFiles } from "../contract/served-fuzz.js";
import type { DiffResult } from "../contract/transcript.js";
import { openStore } from "../images/store.js";
import { oracleOn } from "../oracle/local.js";
import type { Directories } from "../support/paths.js";
import type { Perform } from "../workers/task.js";
import type { Batches } from "./batches.js";
import type { Body } from "./bodies.js";
import { parseJsonBody } from "./json-body.js";
import { readMcpBody, unseal } from "./mcp-body.js";
import { diffAsText, transcriptAsText, verdictHeaders, wantsPostMortem } from "./plain-text.js";

const JSON_TYPE = { "content-type": "application/json; charset=utf-8" };
const TEXT_TYPE = { "content-type": "text/plain; charset=utf-8" };

export interface Question {
  body: Body | undefined;
  asText: boolean;
}

export interface Answer {
  /** For the log and the metrics. */
  result: string;
  headers: Record<string, string>;
  chunks: Uint8Array[];
}

/** A tool's result, with the JSON of each of its members. */
export interface ToolAnswer {
  result: string;
  content: Uint8Array;
  structuredContent?: Uint8Array;
}

const WORKER_CALLS = {
  async run({ body, asText }: Question, oracle: Oracle): Promise<Answer> {
    const request = (await parseBody(body)) as Request;
    const transcript = await oracle.run(request);
    if (!asText) return answerOf(transcript.outcome, JSON_TYPE, [JSON.stringify(transcript)]);
    const headers = { ...TEXT_TYPE, ...verdictHeaders(transcript) };
    return answerOf(transcript.outcome, headers, [transcriptAsText(transcript, wantsPostMortem(request))]);
  },

  async diff({ body, asText }: Question, oracle: Oracle): Promise<Answer> {
    const request = (await parseBody(body)) as DiffRequest;
    const diff = await oracle.diff(request);
    return asText
      ? answerOf(verdictOf(diff), TEXT_TYPE, [diffAsText(diff, wantsPostMortem(request))])
      : answerOf(verdictOf(diff), JSON_TYPE, diffAsJson(diff));
  },

  async assemble({ body }: Question, oracle: Oracle): Promise<Answer> {
    const assembled = await oracle.assemble((await parseBody(body)) as AssembleRequest);
    return answerOf("assembled", JSON_TYPE, [JSON.stringify(assembled)]);
  },

  async batch({ body }: Question, oracle: Oracle, { options, directories }: Served): Promise<Answer> {
    const { Batches } = await import("./batches.js");
    const store = openStore(directories);
    ownBatches ??= new Batches(oracle, (image) => store.resolve(image ?? options.image ?? DEFAULTS.image).imageSha256);
    const reply = await ownBatches.answer(await parseBody(body));
    return answerOf(reply.transcript?.outcome ?? "completed", JSON_TYPE, [JSON.stringify(reply)]);
  },

  async callTool({ name, input }: { name: string; input: object }, oracle: Oracle): Promise<ToolAnswer> {
    const { questionTools } = await import("../mcp/question-tools.js");
    let result = "";
    const watched: Oracle = {
      ...oracle,
      run: (...args) => oracle.run(...args).then((transcript) => ((result = transcript.outcome), transcript)),
      diff: (...args) => oracle.diff(...args).then((diff) => ((result = verdictOf(diff)), diff)),
    };
    const tool = questionTools({ oracle: watched, image: "", readsHost: false }).find((each) => each.name === name)!;
    // The worker sees a cancel by itself.
    const { content, structuredContent } = await tool.call(unseal(input), new AbortController().signal);
    return {
      result,
      content: encode(JSON.stringify(content)),
      ...(structuredContent !== undefined && { structuredContent: encode(JSON.stringify(structuredContent)) }),
    };
  },

  // The fuzzer runs on the main thread, between its calls. These give it nothing large.
  readFuzzRequest: async (body: Body | undefined): Promise<object> => parseServedFuzzRequest(await parseBody(body)),
  readFuzzArguments: (input: object): object => refuseLargeBootFiles(unseal(input)),

  readMcpBody,
};

export type WorkerCalls = typeof WORKER_CALLS;

interface Served {
  options: OracleOptions;
  directories: Directories;
}

export interface PostedCall extends Served {
  name: keyof WorkerCalls;
  input: unknown;
}

/** A worker belongs to one server, so every call brings the same options. */
let ownOracle: Oracle | undefined;
let ownBatches: Batches | undefined;

/** `perform` runs a task on this worker's engine. */
export async function answer(served: unknown, perform: Perform): Promise<unknown> {
  const { name, input, options, directories } = served as PostedCall;
  ownOracle ??= oracleOn({ perform }, options, directories);
  return WORKER_CALLS[name](input as never, ownOracle, { options, directories });
}

async function parseBody(body: Body | undefined): Promise<unknown> {
  if (body?.formType === undefined) return body && parseJsonBody(body.bytes);
  return (await import("./form.js")).parseFormBody(body.bytes, body.formType);
}

function answerOf(result: string, headers: Answer["headers"], texts: Iterable<string>): Answer {
  return { result, headers, chunks: Array.from(texts, encode) };
}

function verdictOf({ agree }: DiffResult): string {
  return agree ? "agree" : "differ";
}

/** A transcript at a time, since all of them may be longer than a string can be. */
function* diffAsJson({ agree, transcripts, patch }: DiffResult): Generator<string> {
  yield `{"agree":${agree},"transcripts":[`;
  for (const [index, transcript] of transcripts.entries()) yield (index > 0 ? "," : "") + JSON.stringify(transcript);
  yield `],"patch":${JSON.stringify(patch)}}`;
}

function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
