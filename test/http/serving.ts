import { request } from "node:http";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import type { OracleOptions, PoolStats } from "../../src/contract/oracle.js";
import { createServedOracle, type ServedOracle } from "../../src/http/served-oracle.js";
import { startServer } from "../../src/http/server.js";
import type { ServerOptions } from "../../src/http/server.js";

/** Holds a worker until it is cancelled. */
export const ENDLESS = { source: "org 100h\nl: inc dword [200h]\nrol ebx, 1\njmp l\n", timeLimitMs: 3_600_000 };
export const JSON_TYPE = { "content-type": "application/json" };
export const PATIENTLY = { timeout: 60_000, interval: 10 };

export interface Served {
  url: string;
  oracle: ServedOracle;
  close(): Promise<void>;
}

export interface Answer {
  status?: number;
  headers: IncomingHttpHeaders;
  body: string;
}

export async function serve(own: OracleOptions = {}, options: Partial<ServerOptions> = {}): Promise<Served> {
  const oracle = createServedOracle({ workers: 1, ...own });
  const server = await startServer(oracle, { host: "127.0.0.1", port: 0, ...options });
  return { url: server.url, oracle, close: () => server.close().then(() => oracle.close()) };
}

/** One request on a socket of its own, with any headers: fetch would not send another Host. */
export async function send(
  url: string,
  body?: object | string,
  headers: Record<string, string> = {},
  signal?: AbortSignal,
): Promise<Answer> {
  const options = body === undefined ? { headers } : { method: "POST", headers: { ...JSON_TYPE, ...headers } };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const payload = typeof body === "object" ? JSON.stringify(body) : body;
    request(url, { ...options, agent: false, signal }, resolve)
      .on("error", reject)
      .end(payload);
  });
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

export function refusalOf({ status, body }: Pick<Answer, "status" | "body">): object {
  return { status, ...JSON.parse(body).error };
}

export async function untilPool(url: string, stats: Partial<PoolStats>): Promise<void> {
  await expect.poll(async () => JSON.parse((await send(`${url}/healthz`)).body), PATIENTLY).toMatchObject(stats);
}

/** Occupies the one worker, and gives the function that drops that call's connection. */
export async function holdWorker(url: string): Promise<() => void> {
  const controller = new AbortController();
  send(`${url}/v1/run`, ENDLESS, {}, controller.signal).catch(() => undefined);
  await untilPool(url, { running: 1 });
  return () => controller.abort();
}
