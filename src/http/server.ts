import { lookup } from "node:dns/promises";
import { isIPv6, type AddressInfo } from "node:net";
import Fastify, { LogController } from "fastify";
import type { FastifyInstance } from "fastify";
import { messageOf, refusal } from "../contract/errors.js";
import { DEFAULTS, LIMITS } from "../contract/limits.js";
import { acceptForms, acceptJson } from "./bodies.js";
import { answerError, answerUnknownUrl } from "./errors.js";
import { guardRequests, requireTokenOffLoopback } from "./guard.js";
import { acceptParts } from "./kept-parts.js";
import { createMetrics } from "./metrics.js";
import { routeEndpoints } from "./routes.js";
import type { ServedOracle } from "./served-oracle.js";
import { watchTraffic } from "./traffic.js";

/** For a request to arrive, not for its answer. */
const UPLOAD_TIMEOUT_MS = 5 * 60_000;

export interface ServerOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  token?: string;
  /** Names that Host and Origin may carry, beside those of loopback. */
  allowedHosts?: string[];
  /** The oracle's default image, for what the MCP tools say of it. */
  image?: string;
  /** This turns on the JSON log on standard error. */
  logLevel?: string;
}

export interface Server {
  url: string;
  /** Stops listening and finishes the calls in flight, but drops a caller that stalls. The oracle stays open. */
  close(): Promise<void>;
}

export async function startServer(oracle: ServedOracle, options: ServerOptions): Promise<Server> {
  const address = await resolveHost(options.host);
  requireTokenOffLoopback(address, options.token);

  // Not at the top: it loads Node's fetch, whose WebAssembly ends the process under ulimit -v before that can be named.
  const { routeMcp } = await import("./mcp-route.js");
  const app = Fastify({
    logger: options.logLevel ? { level: options.logLevel, stream: process.stderr } : false,
    logController: new LogController({ disableRequestLogging: true }),
    frameworkErrors: answerError,
    bodyLimit: LIMITS.bodyBytes,
    requestTimeout: UPLOAD_TIMEOUT_MS,
  });
  const metrics = createMetrics(oracle);
  const traffic = watchTraffic(app, metrics);
  guardRequests(app, { address, token: options.token, allowedHosts: options.allowedHosts ?? [] });
  app.removeAllContentTypeParsers();
  acceptJson(app);
  app.setErrorHandler(answerError).setNotFoundHandler(answerUnknownUrl);
  // In a scope of their own, since only these take forms.
  app.register(async (scope) => {
    acceptForms(scope);
    acceptParts(scope);
    routeEndpoints(scope, metrics);
  });
  routeMcp(app, metrics, options.image ?? DEFAULTS.image);

  return {
    url: await listen(app, address, options.port),
    async close() {
      app.log.info("finishing the calls in flight");
      app.server.close();
      await traffic.drain();
      app.server.closeAllConnections();
      app.log.info("stopped");
    },
  };
}

async function resolveHost(host: string): Promise<string> {
  const found = host ? await lookup(host).catch(() => undefined) : undefined;
  if (found) return found.address;
  throw refusal(`The host "${host}" has no address. Give --host one of this machine's.`);
}

async function listen(app: FastifyInstance, address: string, port: number): Promise<string> {
  const host = isIPv6(address) ? `[${address}]` : address;
  try {
    await app.listen({ host: address, port });
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = inUse ? "it is in use" : messageOf(error);
    throw refusal(`Cannot listen on ${host}:${port}: ${cause}. Change --port or --host.`);
  }
  return `http://${host}:${(app.server.address() as AddressInfo).port}`;
}
