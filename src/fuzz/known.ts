import { firstDifferentIndex } from "../compare/calls.js";
import type { Oracle } from "../contract/oracle.js";
import type { TraceEntry } from "../contract/transcript.js";
import { findFunction } from "../calls/table/index.js";
import { askReference, type AskOptions } from "../suite/ask-reference.js";
import type { AnsweredRequest, Candidate } from "../suite/candidates/candidate.js";
import { agree } from "../suite/check-candidate.js";
import { asCaseError } from "../suite/errors.js";
import type { Suite } from "../suite/load.js";
import { readSignature } from "./probe/signature.js";
import { Causes, type Signature } from "./triage/causes.js";

const DOS = 0x21;
const [PRINT_CHARACTER, PRINT_STRING, WRITE] = [0x02, 0x09, 0x40];
const CONSOLE_HANDLES = [1, 2];

/** What the cases that the candidate fails already show. */
export async function findKnownCauses(
  oracle: Oracle,
  suite: Suite,
  candidate: Candidate,
  options: AskOptions,
): Promise<Causes> {
  const shown = await askReference<Signature | number | undefined>(oracle, suite, suite.cases, options, {
    async answered(_, asked) {
      const reply = await candidate.ask(asked);
      if (reply.status !== "answered" || agree(asked.transcript, reply.answer)) return undefined;
      const { source } = asked.request;
      const text =
        typeof source === "object" ? Buffer.from(source.base64, "base64").toString("latin1") : (source ?? "");
      return readSignature(text) ?? (await faultyFunction(oracle, candidate, asked));
    },
    refused: () => undefined,
  });
  const causes = new Causes();
  for (const one of shown) {
    if (typeof one === "number") causes.addKnownFunction(one);
    else if (one) causes.addKnown(one);
  }
  return causes;
}

/** The first call whose result differs. Failing that, the last before the first output that does. */
async function faultyFunction(
  oracle: Oracle,
  candidate: Candidate,
  asked: AnsweredRequest,
): Promise<number | undefined> {
  const request = { ...asked.request, trace: { interrupts: [DOS] } };
  const transcript = await oracle.run(request, asked.call).catch(asCaseError);
  if (transcript instanceof Error) return undefined;
  const reply = await candidate.ask({ ...asked, request, transcript });
  if (reply.status !== "answered") return undefined;
  const { trace = [], outputBase64 } = transcript;
  const traced = reply.answer.trace && firstDifferentCall(trace, reply.answer.trace);
  const [ours, theirs] = [outputBase64, reply.answer.outputBase64].map((text) => Buffer.from(text, "base64"));
  const at = ours!.findIndex((byte, index) => byte !== theirs![index]);
  const call = traced && printedBy(traced) === undefined ? traced : lastCallBefore(trace, at);
  return call?.before?.ax === undefined ? undefined : findFunction(DOS, call.before.ax).number;
}

/** Undefined where the program has taken another path, so that the two sides make different calls. */
function firstDifferentCall(ours: TraceEntry[], theirs: TraceEntry[]): TraceEntry | undefined {
  const index = firstDifferentIndex(ours, theirs);
  return ours[index]?.function === theirs[index]?.function ? ours[index] : undefined;
}

function lastCallBefore(trace: TraceEntry[], outputOffset: number): TraceEntry | undefined {
  let [printed, last]: [number, TraceEntry | undefined] = [0, undefined];
  for (const call of outputOffset < 0 ? [] : trace) {
    const bytes = printedBy(call);
    if (bytes === undefined) last = call;
    else if ((printed += bytes) > outputOffset) return last;
  }
  return undefined;
}

/** How many bytes a call prints, or undefined if it is not one that prints. A string's length is not in its registers. */
function printedBy({ before: { ax = 0, bx = 0, cx = 0 } = {} }: TraceEntry): number | undefined {
  if (ax >> 8 === WRITE) return CONSOLE_HANDLES.includes(bx) ? cx : undefined;
  return ax >> 8 === PRINT_CHARACTER ? 1 : ax >> 8 === PRINT_STRING ? 0 : undefined;
}
