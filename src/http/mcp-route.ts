import { randomUUID } from "node:crypto";
import { toWebRequest } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { FastifyInstance } from "fastify";
import { createServerFactory, type CallTool } from "../mcp/server.js";
import type { Body } from "./bodies.js";
import { ENDPOINTS } from "./endpoints.js";
import { isSealed, readMcpBody } from "./mcp-body.js";
import { answerRpcError, refuseMissingBody, refuseOtherMethods } from "./mcp-errors.js";
import { ToolResults } from "./mcp-results.js";
import type { Metrics } from "./metrics.js";

/** What the SDK answers to a request that is cancelled while it runs. */
const CANCELLED = 499;
const SESSION_HEADER = "mcp-session-id";
/** Up to this size a body is read on the main thread, within a few milliseconds, so that a ping or a cancel never waits. */
const SMALL_BODY_BYTES = 64 * 1024;

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown };
}

interface Exchange {
  session: unknown;
  /** Aborts the request if it has this id, also if its body is still to be read. */
  cancel(id: unknown): void;
  /** Held because a Request stops following its signal once it is garbage. */
  webRequest?: Request;
}

/**
 * Serves each MCP request on its own, so any replica can take it. A current client cancels by dropping the request.
 * A 2025 client sends a second one that names the first by a number, so it gets a session id to tell it from others.
 */
export function routeMcp(app: FastifyInstance, { oracle, timed }: Metrics, image: string): void {
  const createServer = createServerFactory({ oracle, image, readsHost: false });
  const exchanges = new Set<Exchange>();

  async function read({ bytes }: Body, signal: AbortSignal): Promise<Message | null> {
    const isSmall = bytes.length <= SMALL_BODY_BYTES;
    return (isSmall ? readMcpBody(bytes) : await oracle.inWorker("readMcpBody", bytes, signal)) as Message | null;
  }

  function callWith(results: ToolResults): CallTool {
    return async ({ name, asks, call }, input, signal, report) => {
      if (asks) return results.placeholderFor(await timed(asks, oracle.inWorker("callTool", { name, input }, signal)));
      const hasBootFiles = Object.values(input).some(isSealed);
      return call(hasBootFiles ? await oracle.inWorker("readFuzzArguments", input, signal) : input, signal, report);
    };
  }

  app.all<{ Body: Body }>(
    ENDPOINTS.mcp.path,
    { onRequest: refuseOtherMethods, preHandler: refuseMissingBody, errorHandler: answerRpcError },
    async ({ body, headers, raw, cancellation: controller = new AbortController() }, reply) => {
      const reading = read(body, controller.signal);
      const exchange: Exchange = {
        session: headers[SESSION_HEADER],
        cancel: (id) =>
          void reading.then(
            (message) => message?.id === id && controller.abort(),
            () => {},
          ),
      };
      exchanges.add(exchange);
      reply.raw.once("close", () => exchanges.delete(exchange));

      const message = await reading;
      if (message?.method === "initialize") reply.header(SESSION_HEADER, randomUUID());
      if (message?.method === "notifications/cancelled" && exchange.session !== undefined) {
        for (const other of exchanges) {
          if (other.session === exchange.session) other.cancel(message.params?.requestId);
        }
      }
      // The handler reads `parsedBody`. Given the body here too, the adapter would serialise all of it again.
      exchange.webRequest = await toWebRequest(raw, null, { signal: controller.signal });
      if (controller.signal.aborted) return reply.code(CANCELLED).send();
      const results = new ToolResults();
      const handler = createMcpHandler(() => createServer(callWith(results)), {
        // No list ever changes, and an open subscription would hold up a shutdown.
        maxSubscriptions: 0,
        onerror: (error) => app.log.debug({ err: error }, "MCP request refused"),
      });
      return results.fillIn(await handler.fetch(exchange.webRequest, { parsedBody: message }));
    },
  );
}
