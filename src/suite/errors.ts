import { SlowMaskError } from "../compare/mask-text.js";
import { OracleError } from "../contract/errors.js";

/** The errors that say something of one case. Any other would spoil them all, and ends the run. */
const CASE_ERRORS = ["assembly-failed", "invalid-request", "too-large"];

/** An error in what the user has set up, which would spoil every case. */
export class SetupError extends OracleError {
  constructor(message: string) {
    super("invalid-request", message);
  }
}

/** Returns an error that concerns one case, and throws any other again. */
export function asCaseError(error: unknown): OracleError {
  const spoilsAll = error instanceof SetupError || error instanceof SlowMaskError;
  if (error instanceof OracleError && !spoilsAll && CASE_ERRORS.includes(error.code)) return error;
  throw error;
}
