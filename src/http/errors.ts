import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { ERROR_STATUS, OracleError, refusal, tooLarge, type ErrorCode } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import { ENDPOINTS } from "./endpoints.js";

const RETRY_AFTER_S = 1;
const NOT_FOUND = 404;
const SOCKET_BUFFER_BYTES = 64 * 1024;

/** Every refusal, Fastify's own included, leaves as `{ error: { code, message } }`. */
export function answerError(thrown: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const error = translate(thrown, request);
  if (error.code === "internal") request.log.error({ err: thrown }, "failed");
  sendError(reply, error, ERROR_STATUS[error.code]);
}

export function answerUnknownUrl({ method, url }: FastifyRequest, reply: FastifyReply): void {
  const known = Object.values(ENDPOINTS).map((endpoint) => `${endpoint.method} ${endpoint.path}`);
  const message = `There is no ${method} ${url}. The endpoints are: ${known.join(", ")}.`;
  sendError(reply, refusal(message), NOT_FOUND);
}

function sendError(reply: FastifyReply, error: OracleError, status: number): void {
  sendRefusal(reply, status, error.code, { error: error.toJSON() });
}

export function sendRefusal(reply: FastifyReply, status: number, code: ErrorCode, body: object): FastifyReply {
  reply.request.result = code;
  if (code === "busy") reply.header("retry-after", RETRY_AFTER_S);
  if (code === "unauthorized") reply.header("www-authenticate", "Bearer");
  // Node then discards the rest of the body. Closing would reset the sender before it could read why.
  if (isStillSending(reply.request)) reply.header("connection", "keep-alive");
  return reply.code(status).send(body);
}

function isStillSending({ raw, headers }: FastifyRequest): boolean {
  return !raw.complete && ("transfer-encoding" in headers || Number(headers["content-length"]) > SOCKET_BUFFER_BYTES);
}

export function translate(thrown: FastifyError, request: FastifyRequest): OracleError {
  if (thrown.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
    return tooLarge(`The body is over the limit of ${LIMITS.bodyBytes} bytes. Send fewer files.`);
  }
  if (thrown.code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") {
    const type = request.headers["content-type"] ?? "missing";
    return refusal(`The Content-Type is ${type}. Send application/json, or multipart/form-data as curl -F does.`);
  }
  if (thrown.statusCode === ERROR_STATUS["invalid-request"]) {
    return refusal(`The request could not be read: ${thrown.message}.`);
  }
  return OracleError.from(thrown);
}
