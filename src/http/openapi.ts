import * as z from "zod";
import { ERROR_STATUS } from "../contract/errors.js";
import { errorReplySchema } from "../oracle/remote-client.js";
import { readPackageJson } from "../support/package-json.js";
import { ENDPOINTS, type Endpoint } from "./endpoints.js";
import { FORM_FIELDS } from "./form-fields.js";

export function openApiDocument(): object {
  const endpoints: [string, Endpoint][] = Object.entries(ENDPOINTS);
  const paths = endpoints.map(([id, endpoint]) => [
    endpoint.path,
    { [endpoint.method.toLowerCase()]: operation(id, endpoint) },
  ]);
  const statuses = Object.entries(ERROR_STATUS).map(([code, status]) => `${code} ${status}`);
  return {
    openapi: "3.1.0",
    info: {
      title: "dos-oracle",
      version: readPackageJson().version,
      description: "Ask a real DOS what it does, and get the same transcript every time.",
    },
    security: [{ token: [] }, {}],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "The server's DOS_ORACLE_TOKEN, if it has one." },
      },
      responses: {
        Error: {
          description: `The oracle refused or failed: ${statuses.join(", ")}.`,
          content: { "application/json": { schema: jsonSchema(errorReplySchema) } },
        },
      },
    },
  };
}

function operation(operationId: string, { path, summary, request, response, text }: Endpoint): object {
  const content = {
    ...(response && { "application/json": { schema: jsonSchema(response) } }),
    ...(text && { "text/plain": { schema: { type: "string", description: text } } }),
  };
  return {
    operationId,
    summary,
    ...(path === ENDPOINTS.health.path && { security: [] }),
    ...(request && { requestBody: requestBody(request) }),
    responses: { 200: { description: "The answer.", content }, default: { $ref: "#/components/responses/Error" } },
  };
}

function requestBody(request: z.ZodObject): object {
  const keys = Object.keys(request.shape);
  const fields = [...FORM_FIELDS]
    .filter(([name]) => keys.includes(name === "overlay" ? "files" : name.split(".")[0]!))
    .map(([name, { sent, schema }]) => [name, { ...schema, description: sent }]);
  const form = { type: "object", properties: Object.fromEntries(fields), additionalProperties: false };
  return {
    required: true,
    content: {
      "application/json": { schema: jsonSchema(request) },
      ...(fields.length > 0 && { "multipart/form-data": { schema: form } }),
    },
  };
}

/** As input, so that an answer's objects stay open to the keys of later versions. */
function jsonSchema(schema: z.ZodType): object {
  const { $schema, ...json } = z.toJSONSchema(schema, { io: "input" });
  return json;
}
