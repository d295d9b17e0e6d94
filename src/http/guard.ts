import { timingSafeEqual } from "node:crypto";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { OracleError, refusal } from "../contract/errors.js";
import { checkToken } from "../oracle/remote-client.js";
import { sha256 } from "../support/hash.js";
import { ENDPOINTS } from "./endpoints.js";

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/;

export interface GuardOptions {
  /** The address that the server listens on. */
  address: string;
  token: string | undefined;
  allowedHosts: string[];
}

export function requireTokenOffLoopback(address: string, token: string | undefined): void {
  checkToken(token);
  if (token || LOOPBACK.test(address)) return;
  throw refusal(
    `Other machines can reach ${address}, so serving there needs a token. Set DOS_ORACLE_TOKEN, or leave out --host.`,
  );
}

/** Refuses, before any body is read, a web page's request and one without the token. */
export function guardRequests(app: FastifyInstance, { address, token, allowedHosts }: GuardOptions): void {
  const allowed = new Set(allowedHosts.map(parseAllowedHost));
  // Off loopback a server has names that it cannot know, and the token stops a page that rebinds one.
  const checksHost = LOOPBACK.test(address);
  const tokenHash = token ? hashed(token) : undefined;

  function isOurs(url: string): boolean {
    const name = hostnameOf(url);
    return name !== undefined && (LOOPBACK.test(name) || allowed.has(name));
  }

  function refusalOf({ headers, routeOptions }: FastifyRequest): OracleError | undefined {
    const { host, origin, authorization } = headers;
    if (checksHost && host !== undefined && !isOurs(`http://${host}`)) return foreign("Host", host);
    if (origin !== undefined && !isOurs(origin)) return foreign("Origin", origin);
    if (!tokenHash || routeOptions.url === ENDPOINTS.health.path) return undefined;
    const given = /^Bearer +(.+)$/i.exec(authorization ?? "")?.[1];
    if (given !== undefined && timingSafeEqual(hashed(given), tokenHash)) return undefined;
    const cause = given === undefined ? "This server needs a token" : "The token is wrong";
    const remedy = 'Send the server\'s DOS_ORACLE_TOKEN as "Authorization: Bearer <token>"';
    return new OracleError("unauthorized", `${cause}. ${remedy}, or set it for --server.`);
  }

  app.addHook("onRequest", (request, _reply, done) => done(refusalOf(request)));
}

/** Hashes have one length, so comparing them tells nothing of the token's. */
function hashed(token: string): Buffer {
  return Buffer.from(sha256(token));
}

function hostnameOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}

function foreign(header: string, value: string): OracleError {
  const message = `The ${header} "${value}" is not this machine. To accept it, start the server with --allow-host.`;
  return new OracleError("forbidden", message);
}

function parseAllowedHost(name: string): string {
  const hostname = name.includes("/") ? undefined : hostnameOf(`http://${name}`);
  if (hostname) return hostname;
  throw refusal(`"${name}" is not a host name. Give --allow-host one like dos.example.org.`);
}
