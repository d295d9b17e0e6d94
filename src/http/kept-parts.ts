import type { FastifyInstance } from "fastify";
import { LRUCache } from "lru-cache";
import { checkLimit, refusal } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import { PARTS_HEADER, PARTS_KEPT, PARTS_MISSING, PART_LIMITS } from "../contract/parts.js";
import type { Body } from "./bodies.js";
import { sendRefusal } from "./errors.js";

const PART = /^(?:(?<id>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:=(?=\d)|$))?(?<length>\d{1,9})?$/;
const MALFORMED = `The header ${PARTS_HEADER} does not describe the body. Leave it out, and send the whole body.`;

/** Makes a body whole from what was sent and what was kept, before its route sees it. */
export function acceptParts(app: FastifyInstance): void {
  const kept = new LRUCache<string, Uint8Array>({
    max: PART_LIMITS.keptFiles,
    maxSize: PART_LIMITS.keptBytes,
    sizeCalculation: ({ length }) => length + 1,
    ttl: PART_LIMITS.keptMinutes * 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  app.addHook("preHandler", async (request, reply) => {
    const header = request.headers[PARTS_HEADER];
    const body = request.body as Body | undefined;
    if (typeof header !== "string" || !body) return undefined;
    const parts = readParts(header, body.bytes);
    // A copy, since a view would hold the whole body.
    for (const { id, sent } of parts) if (id && sent) kept.set(id, new Uint8Array(sent));
    const found = parts.map(({ id, sent }) => sent ?? kept.get(id!));
    if (!found.every((bytes) => bytes !== undefined)) {
      const error = refusal("This server lacks a part of the body. Send that part too.");
      reply.header(PARTS_HEADER, parts.flatMap(({ id }, index) => (found[index] ? [] : id)).join());
      return sendRefusal(reply, PARTS_MISSING, error.code, { error: error.toJSON() });
    }
    const length = found.reduce((sum, bytes) => sum + bytes.length, 0);
    checkLimit("The body", length, "bytes", LIMITS.bodyBytes, "Send fewer files.");
    if (parts.some(({ sent }) => !sent)) body.bytes = Buffer.concat(found);
    reply.header(PARTS_HEADER, PARTS_KEPT);
    return undefined;
  });
}

/** Each part has an id, or bytes that were sent, or both. */
function readParts(header: string, bytes: Uint8Array): { id?: string; sent?: Uint8Array }[] {
  let end = 0;
  const parts = header.split(",").map((item) => {
    const { id, length } = PART.exec(item)?.groups ?? {};
    if (id === undefined && length === undefined) throw refusal(MALFORMED);
    return { id, sent: length === undefined ? undefined : bytes.subarray(end, (end += Number(length))) };
  });
  if (end !== bytes.length) throw refusal(MALFORMED);
  return parts;
}
