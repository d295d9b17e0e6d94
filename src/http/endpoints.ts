import * as z from "zod";
import { fuzzReportSchema, fuzzRequestSchema } from "../contract/fuzz.js";
import { assembleRequestSchema, diffRequestSchema, requestSchema } from "../contract/request.js";
import { batchReplySchema, batchRequestSchema } from "../contract/served-batch.js";
import { assembleResultSchema, diffResultSchema, imageInfoSchema, transcriptSchema } from "../contract/transcript.js";

export interface Endpoint {
  method: "GET" | "POST";
  path: string;
  summary: string;
  request?: z.ZodObject;
  /** This describes its JSON answer. */
  response?: z.ZodType;
  /** What it answers as text/plain. */
  text?: string;
}

const healthSchema = z.object({ status: z.literal("ok"), workers: z.int(), running: z.int(), queued: z.int() });

/** The routes, the OpenAPI document and the manual's tables are all made from this. */
export const ENDPOINTS = {
  run: {
    method: "POST",
    path: "/v1/run",
    summary: "Runs one question on a clean machine and gives its transcript. Any outcome of the guest is a 200.",
    request: requestSchema,
    response: transcriptSchema,
    text: "The output, then a bracketed line for an outcome other than completed, a processor exception or a caveat.",
  },
  diff: {
    method: "POST",
    path: "/v1/diff",
    summary: "Puts one question to several images and gives the lines that differ.",
    request: diffRequestSchema,
    response: diffResultSchema,
    text: "A line if the images agree, then the patch.",
  },
  assemble: {
    method: "POST",
    path: "/v1/assemble",
    summary: "Assembles NASM source without running it.",
    request: assembleRequestSchema,
    response: assembleResultSchema,
  },
  fuzz: {
    method: "POST",
    path: "/v1/fuzz",
    summary: "Puts random DOS calls to two images, for a limited time, and gives each difference as a small probe.",
    request: fuzzRequestSchema,
    response: fuzzReportSchema,
    text: "A line of totals, then each finding with its probe and both answers.",
  },
  batch: {
    method: "POST",
    path: "/v1/batch",
    summary: "Runs the cases of fuzz and explore with --server. It is for dos-oracle's own client.",
    request: batchRequestSchema,
    response: batchReplySchema,
  },
  images: {
    method: "GET",
    path: "/v1/images",
    summary: "Lists the images that can be asked.",
    response: z.array(imageInfoSchema),
  },
  health: {
    method: "GET",
    path: "/healthz",
    summary: "Answers while the server is up, however busy its workers are. It needs no token.",
    response: healthSchema,
  },
  metrics: { method: "GET", path: "/metrics", summary: "Prometheus metrics.", text: "Prometheus's text format." },
  openapi: { method: "GET", path: "/openapi.json", summary: "The OpenAPI 3.1 document.", response: z.looseObject({}) },
  mcp: { method: "POST", path: "/mcp", summary: "The Model Context Protocol over Streamable HTTP." },
} as const satisfies Record<string, Endpoint>;
