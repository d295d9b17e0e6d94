import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { ERROR_STATUS, OracleError, refusal } from "../contract/errors.js";
import { answerError, sendRefusal, translate } from "./errors.js";

const STATUS = { methodNotAllowed: 405, unsupportedMediaType: 415 };
/** JSON-RPC 2.0's codes. The MCP SDK gives `server` to its own refusals of a transport's request. */
const RPC = { parse: -32_700, invalidRequest: -32_600, internal: -32_603, server: -32_000 };

/** The server opens no stream of its own and keeps no session, so GET and DELETE have nothing to do. */
export async function refuseOtherMethods({ method }: FastifyRequest, reply: FastifyReply): Promise<unknown> {
  if (method === "POST") return undefined;
  const error = refusal(`${method} is not allowed here. Send each message with POST.`);
  return sendRpcError(reply.header("allow", "POST"), STATUS.methodNotAllowed, RPC.server, error);
}

/** Fastify passes a POST that has neither a type nor a body. */
export async function refuseMissingBody(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
  return request.body === undefined ? refuseType(request, reply) : undefined;
}

/** A body that cannot be read is answered as JSON-RPC, which is all that an MCP client reads. */
export function answerRpcError(thrown: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  if (thrown.code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") return void refuseType(request, reply);
  const error = translate(thrown, request);
  // These come from the server's guard, before a request is MCP's.
  if (error.code === "unauthorized" || error.code === "forbidden") return answerError(thrown, request, reply);
  if (error.code === "internal") request.log.error({ err: thrown }, "failed");
  const code =
    error.code === "invalid-request" ? RPC.parse : error.code === "too-large" ? RPC.invalidRequest : RPC.internal;
  sendRpcError(reply, ERROR_STATUS[error.code], code, error);
}

function refuseType({ headers }: FastifyRequest, reply: FastifyReply): FastifyReply {
  const message = `The Content-Type is ${headers["content-type"] ?? "missing"}. Send application/json.`;
  return sendRpcError(reply, STATUS.unsupportedMediaType, RPC.server, refusal(message));
}

function sendRpcError(reply: FastifyReply, status: number, code: number, error: OracleError): FastifyReply {
  const body = { jsonrpc: "2.0", id: null, error: { code, message: error.message, data: { code: error.code } } };
  return sendRefusal(reply, status, error.code, body);
}
