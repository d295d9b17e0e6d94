import type { CallToolResult } from "@modelcontextprotocol/server";
import type * as z from "zod";
import type { Oracle } from "../contract/oracle.js";

export type McpOptions = {
  /** The oracle's default image. */
  image: string;
} &
  /** Offers `path` and suites. Never for a caller on the network. */
  (
    | { readsHost: true; oracle: Oracle }
    | { readsHost: false; oracle: Pick<Oracle, "run" | "runBatch" | "diff" | "assemble" | "images"> }
  );

/** Says how far a call has come. */
export type Report = (status: string) => void;

/** What only a person may decide. */
export interface Consent {
  question: string;
  /** The refusal, if nobody agrees. */
  otherwise: string;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  /** Its arguments. */
  shape: z.ZodRawShape;
  /** The call of the oracle that it makes, if it puts one question. */
  asks?: "run" | "diff";
  /** It may write a suite's files or run its commands, so a client must not take it for read-only. */
  changesHost?: boolean;
  /** The client must put this to its user before the call. */
  consent?(input: object): Consent;
  /** `input` has no unknown key, but the values of its request keys are unchecked. */
  call(input: object, signal: AbortSignal, report?: Report): Promise<CallToolResult>;
}
