import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply } from "fastify";
import type { AssembleRequest, DiffRequest, Request } from "../contract/request.js";
import { formatFuzz } from "../fuzz/index.js";
import { isLarge } from "../workers/slices.js";
import { ENDPOINTS } from "./endpoints.js";
import { jsonChunks } from "./json-chunks.js";
import type { Metrics } from "./metrics.js";
import { isHeavy, type Offloader } from "./offload.js";
import { openApiDocument } from "./openapi.js";
import { diffAsText, prefersText, verdictHeaders, wantsPostMortem } from "./plain-text.js";
import { signalOf } from "./traffic.js";

/** Bodies go to the oracle unchecked: it validates every request itself, with the contract's schemas. */
export function routeEndpoints(app: FastifyInstance, { oracle, registry }: Metrics, offloader: Offloader): void {
  app.post<{ Body: Request }>(ENDPOINTS.run.path, async (request, reply) => {
    const transcript = await oracle.run(request.body, { signal: signalOf(request) });
    request.result = transcript.outcome;
    if (!prefersText(request.headers.accept)) return asJson(reply, transcript);
    reply.headers(verdictHeaders(transcript));
    const { trace, stops, inspect } = transcript;
    const shown = { ...transcript, files: {} };
    const inThread = isHeavy([trace, stops, inspect]);
    return offloader.run("transcriptAsText", [shown, wantsPostMortem(request.body)], signalOf(request), inThread);
  });

  app.post<{ Body: DiffRequest }>(ENDPOINTS.diff.path, async (request, reply) => {
    const result = await oracle.diff(request.body, { signal: signalOf(request) });
    return prefersText(request.headers.accept)
      ? diffAsText(result, wantsPostMortem(request.body))
      : asJson(reply, result);
  });

  app.post<{ Body: AssembleRequest }>(ENDPOINTS.assemble.path, async (request, reply) =>
    asJson(reply, await oracle.assemble(request.body, { signal: signalOf(request) })),
  );

  app.post(ENDPOINTS.fuzz.path, async (request, reply) => {
    const { fuzzForCaller } = await import("../fuzz/images.js");
    const report = await fuzzForCaller(oracle, request.body, signalOf(request));
    return prefersText(request.headers.accept) ? `${formatFuzz(report)}\n` : asJson(reply, report);
  });

  app.get(ENDPOINTS.images.path, async () => oracle.images.list());

  app.get(ENDPOINTS.health.path, async () => ({ status: "ok", ...oracle.stats() }));

  app.get(ENDPOINTS.metrics.path, async (_request, reply) => {
    reply.type(registry.contentType);
    return registry.metrics();
  });

  const document = openApiDocument();
  app.get(ENDPOINTS.openapi.path, async () => document);
}

function asJson(reply: FastifyReply, answer: object): string | Readable {
  reply.type("application/json; charset=utf-8");
  return isLarge(answer) ? Readable.from(jsonChunks(answer), { objectMode: false }) : JSON.stringify(answer);
}
