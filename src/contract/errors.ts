import { addressSpaceMessage } from "./address-space.js";

/** Every error code, with its HTTP status. */
export const ERROR_STATUS = {
  "invalid-request": 400,
  unauthorized: 401,
  forbidden: 403,
  "unknown-image": 404,
  "too-large": 413,
  "assembly-failed": 422,
  "invalid-image": 422,
  busy: 429,
  internal: 500,
  "no-assembler": 501,
  aborted: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A message may quote a name from the request, which could be megabytes long. */
const MAX_MESSAGE_LENGTH = 20_000;

export interface Diagnostic {
  severity: "error" | "warning";
  file: string;
  /** 0 where the assembler names no line. */
  line: number;
  message: string;
}

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  diagnostics?: Diagnostic[];
}

/** The oracle refused or failed. A guest that hangs or crashes is a transcript, never this. */
export class OracleError extends Error {
  override readonly name = "OracleError";
  readonly code: ErrorCode;
  readonly diagnostics?: Diagnostic[];

  constructor(code: ErrorCode, message: string, diagnostics?: Diagnostic[]) {
    super(shortened(message));
    this.code = code;
    if (diagnostics) this.diagnostics = diagnostics;
  }

  /** Anything thrown, as an error of the contract: what is not one already is `internal`. */
  static from(thrown: unknown): OracleError {
    if (thrown instanceof OracleError) return thrown;
    const error = new OracleError(
      "internal",
      addressSpaceMessage(thrown) ?? `Something failed inside the oracle: ${messageOf(thrown)}. Please report this.`,
    );
    error.cause = thrown;
    return error;
  }

  static fromJSON({ code, message, diagnostics }: ErrorBody): OracleError {
    return new OracleError(code, message, diagnostics);
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, ...(this.diagnostics && { diagnostics: this.diagnostics }) };
  }
}

/** The error for a request, a flag or a file of the user's that cannot be used as it is. */
export function refusal(message: string): OracleError {
  return new OracleError("invalid-request", message);
}

export function invalidImage(message: string): OracleError {
  return new OracleError("invalid-image", message);
}

export function tooLarge(message: string): OracleError {
  return new OracleError("too-large", message);
}

/** Refuses a count that is over its limit, in the words: `what` has so many `units`, over the limit. Then `advice`. */
export function checkLimit(what: string, count: number, units: string, limit: number, advice: string): void {
  if (count > limit) throw tooLarge(`${what} has ${count} ${units}, over the limit of ${limit}. ${advice}`);
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

function shortened(message: string): string {
  if (message.length <= MAX_MESSAGE_LENGTH) return message;
  return `${message.slice(0, MAX_MESSAGE_LENGTH / 2)}...${message.slice(-MAX_MESSAGE_LENGTH / 2)}`;
}
