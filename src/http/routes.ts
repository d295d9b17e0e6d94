import { Readable } from "node:stream";
import type { FastifyInstance } from "fastify";
import { formatFuzz } from "../fuzz/index.js";
import type { Body } from "./bodies.js";
import { ENDPOINTS } from "./endpoints.js";
import type { Metrics } from "./metrics.js";
import { openApiDocument } from "./openapi.js";
import { prefersText } from "./plain-text.js";
import { signalOf } from "./traffic.js";

export function routeEndpoints(app: FastifyInstance, { oracle, timed, registry }: Metrics): void {
  for (const call of ["run", "diff", "assemble", "batch"] as const) {
    app.post<{ Body: Body | undefined }>(ENDPOINTS[call].path, async (request, reply) => {
      const question = { body: request.body, asText: prefersText(request.headers.accept) };
      const { result, headers, chunks } = await timed(call, oracle.inWorker(call, question, signalOf(request)));
      request.result = result;
      reply.headers({ ...headers, "content-length": chunks.reduce((sum, { length }) => sum + length, 0) });
      return chunks.length === 1 ? chunks[0] : Readable.from(chunks, { objectMode: false });
    });
  }

  app.post<{ Body: Body | undefined }>(ENDPOINTS.fuzz.path, async (request) => {
    const { fuzzForCaller } = await import("../fuzz/images.js");
    const signal = signalOf(request);
    const report = await fuzzForCaller(oracle, await oracle.inWorker("readFuzzRequest", request.body, signal), {
      signal,
    });
    return prefersText(request.headers.accept) ? `${formatFuzz(report, { verbose: true })}\n` : report;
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
