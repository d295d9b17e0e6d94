import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { ERROR_STATUS, OracleError, messageOf, refusal, type ErrorCode } from "../contract/errors.js";
import { PARTS_HEADER, PARTS_KEPT, PARTS_MISSING } from "../contract/parts.js";
import { diagnosticSchema } from "../contract/transcript.js";
import { attempt } from "../support/attempt.js";
import { SentFiles, noteKept, noteMissing, payloadOf, type Part, type Payload } from "./sent-files.js";

/** The pause before each new try after a lost connection: enough for a load balancer to notice, or a restart. */
const RECONNECT_PAUSES_MS = [0, 100, 200, 400, 800, 1600];
const BUSY_PATIENCE_MS = 5 * 60_000;
const DEFAULT_RETRY_AFTER_S = 1;
const LOST_CONNECTION = new Set(["ECONNRESET", "ECONNREFUSED", "ECONNABORTED", "EPIPE", "ETIMEDOUT", "EAI_AGAIN"]);
const GATEWAY_STATUSES = new Set([502, 503, 504]);

export const errorReplySchema = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
    message: z.string(),
    diagnostics: z.array(diagnosticSchema).optional(),
  }),
});

export interface HttpClient {
  /** A POST of `body`, or a GET without one. */
  call<Result>(path: string, schema: z.ZodType<Result>, body?: object, signal?: AbortSignal): Promise<Result>;
  close(): void;
}

interface Reply {
  status: number;
  retryAfter?: string;
  parts?: string;
  json: unknown;
}

/** Calls change nothing, so each is sent again after a 429 or a lost connection. */
export function createHttpClient(server: string, token: string | undefined): HttpClient {
  const base = parseServerUrl(server);
  checkToken(token);
  // Not fetch, which gives up on an answer that takes five minutes and refuses some ports.
  const transport = base.protocol === "https:" ? https : http;
  const agent = new transport.Agent({ keepAlive: true });
  const headers = { accept: "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const sentFiles = new SentFiles();

  async function sendOnce(url: URL, payload: Payload | undefined, signal?: AbortSignal): Promise<Reply> {
    const options = payload
      ? {
          method: "POST",
          headers: {
            ...headers,
            "content-type": "application/json",
            ...(payload.parts && { [PARTS_HEADER]: payload.parts }),
          },
        }
      : { method: "GET", headers };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      transport
        .request(url, { ...options, agent, signal }, resolve)
        .on("error", reject)
        .end(payload?.bytes);
    });
    const body = await buffer(response);
    const json: unknown = attempt(() => JSON.parse(body.toString()));
    const { "retry-after": retryAfter, [PARTS_HEADER]: parts } = response.headers;
    return { status: response.statusCode ?? 0, retryAfter, parts: parts?.toString(), json };
  }

  /** A server that lacks a file gets the call again, whole. */
  async function sendParts(url: URL, parts: Part[], signal?: AbortSignal): Promise<Reply> {
    let reply = await sendOnce(url, payloadOf(parts, false), signal);
    if (reply.status === PARTS_MISSING && reply.parts !== undefined) {
      noteMissing(parts, reply.parts.split(","));
      reply = await sendOnce(url, payloadOf(parts, true), signal);
    }
    if (reply.parts === PARTS_KEPT) noteKept(parts);
    return reply;
  }

  return {
    async call(path, schema, body, signal) {
      const url = new URL(path, base);
      const parts = body && sentFiles.split(body);
      const send = (): Promise<Reply> => (parts ? sendParts(url, parts, signal) : sendOnce(url, undefined, signal));
      try {
        return decodeReply(await sendUntilAnswered(send, signal), schema, base);
      } catch (error) {
        if (signal?.aborted) throw new OracleError("aborted", "The call was cancelled.");
        if (error instanceof OracleError) throw error;
        throw unreachable(base, errnoOf(error) ?? messageOf(error));
      }
    },
    close: () => agent.destroy(),
  };
}

export function checkToken(token: string | undefined): void {
  if (!token || /^[!-~]+$/.test(token)) return;
  throw refusal("The token has a blank, a line end or a character beyond ASCII. Remove that from DOS_ORACLE_TOKEN.");
}

async function sendUntilAnswered(send: () => Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
  const pauses = [...RECONNECT_PAUSES_MS];
  let patienceMs = BUSY_PATIENCE_MS;
  for (;;) {
    let pauseMs: number | undefined;
    try {
      const reply = await send();
      if (reply.status === ERROR_STATUS.busy) {
        pauseMs = busyPauseMs(reply.retryAfter);
        patienceMs -= pauseMs;
      } else if (GATEWAY_STATUSES.has(reply.status) && !errorReplySchema.safeParse(reply.json).success) {
        pauseMs = pauses.shift();
      }
      if (pauseMs === undefined || patienceMs < 0) return reply;
    } catch (error) {
      pauseMs = LOST_CONNECTION.has(errnoOf(error) ?? "") ? pauses.shift() : undefined;
      if (pauseMs === undefined) throw error;
    }
    await sleep(pauseMs, undefined, { signal });
  }
}

/** Up to half as long again as asked, so that callers refused together do not come back together. */
function busyPauseMs(retryAfter: string | undefined): number {
  const seconds = Number(retryAfter) > 0 ? Number(retryAfter) : DEFAULT_RETRY_AFTER_S;
  return seconds * 1000 * (1 + Math.random() / 2);
}

function decodeReply<Result>({ status, json }: Reply, schema: z.ZodType<Result>, base: URL): Result {
  // The body itself, since parsing would drop the keys that a newer server adds.
  if (status === 200 && schema.safeParse(json).success) return json as Result;
  const failure = errorReplySchema.safeParse(json);
  if (failure.success) throw OracleError.fromJSON(failure.data.error);
  if (GATEWAY_STATUSES.has(status)) throw unreachable(base, `HTTP ${status}`);
  throw new OracleError(
    "internal",
    `${shown(base)} answered HTTP ${status} with a body that this dos-oracle does not know. ` +
      'Check that it is a "dos-oracle serve", and no newer than this one.',
  );
}

function parseServerUrl(server: string): URL {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw refusal(`"${server}" is not a server's URL. Give one like http://127.0.0.1:8086.`);
  }
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  return url;
}

function unreachable(base: URL, cause: string): OracleError {
  return new OracleError("aborted", `No answer from ${shown(base)} (${cause}). Is "dos-oracle serve" running there?`);
}

/** Without any password that the URL holds. */
function shown({ origin, pathname }: URL): string {
  return origin + pathname.slice(0, -1);
}

function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
