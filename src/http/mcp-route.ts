import { randomUUID } from "node:crypto";
import { toWebRequest } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { FastifyInstance } from "fastify";
import { createServerFactory } from "../mcp/server.js";
import type { McpOptions } from "../mcp/tools.js";
import { ENDPOINTS } from "./endpoints.js";
import { refuseLargeEnvelope } from "./mcp-envelope.js";
import { answerRpcError, refuseMissingBody, refuseOtherMethods } from "./mcp-errors.js";
import { LargeResults } from "./mcp-large-results.js";
import type { Offloader } from "./offload.js";

const SESSION_HEADER = "mcp-session-id";

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown };
}

interface Exchange {
  session: unknown;
  id: unknown;
  controller: AbortController;
  /** Held because a Request stops following its signal once it is garbage. */
  webRequest: Request;
}

/**
 * Serves each MCP request on its own, so any replica can take it. A current client cancels by dropping the request.
 * A 2025 client sends a second one that names the first by a number, so it gets a session id to tell it from others.
 */
export function routeMcp(
  app: FastifyInstance,
  options: Pick<McpOptions, "oracle" | "image">,
  offloader: Offloader,
): void {
  const results = new LargeResults(offloader);
  const handler = createMcpHandler(createServerFactory({ ...options, presenter: results, readsHost: false }), {
    // No list ever changes, and an open subscription would hold up a shutdown.
    maxSubscriptions: 0,
    onerror: (error) => app.log.debug({ err: error }, "MCP request refused"),
  });
  const exchanges = new Set<Exchange>();

  app.all<{ Body: Message | null }>(
    ENDPOINTS.mcp.path,
    {
      onRequest: refuseOtherMethods,
      preHandler: [refuseMissingBody, refuseLargeEnvelope],
      errorHandler: answerRpcError,
    },
    async ({ body, headers, raw, cancellation: controller = new AbortController() }, reply) => {
      const session = headers[SESSION_HEADER];
      if (body?.method === "initialize") reply.header(SESSION_HEADER, randomUUID());
      if (body?.method === "notifications/cancelled" && session !== undefined) {
        for (const other of exchanges) {
          if (other.session === session && other.id === body.params?.requestId) other.controller.abort();
        }
      }
      // The handler reads `parsedBody`. Given the body here too, the adapter would serialise all of it again.
      const webRequest = await toWebRequest(raw, null, { signal: controller.signal });
      if (controller.signal.aborted) return reply.hijack();
      const exchange = { session, id: body?.id, controller, webRequest };
      exchanges.add(exchange);
      reply.raw.once("close", () => exchanges.delete(exchange));
      return results.fillIn(await handler.fetch(webRequest, { parsedBody: body }));
    },
  );
}
