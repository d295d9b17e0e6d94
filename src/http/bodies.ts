import type { FastifyInstance, FastifyRequest } from "fastify";

/** A body as it came. Only a worker reads it, since that can take seconds. */
export interface Body {
  bytes: Uint8Array;
  /** A multipart form has its Content-Type here, which names its boundary. Without it, the body is JSON. */
  formType?: string;
}

export function acceptJson(app: FastifyInstance): void {
  app.addContentTypeParser(
    "application/json",
    { parseAs: "buffer" },
    async (_request: FastifyRequest, bytes: Buffer): Promise<Body> => ({ bytes }),
  );
}

export function acceptForms(app: FastifyInstance): void {
  app.addContentTypeParser(
    "multipart/form-data",
    { parseAs: "buffer" },
    async ({ headers }: FastifyRequest, bytes: Buffer): Promise<Body> => ({ bytes, formType: headers["content-type"] }),
  );
}
