import { refusal } from "../../contract/errors.js";
import { systemMessage } from "../../support/system-error.js";

/** Runs a write to `path`, and turns a system error into one that says what to do. */
export async function writing<Result>(path: string, remedy: string, write: () => Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    if (!isHostError(error)) throw error;
    throw refusal(`Cannot write to ${path}: ${systemMessage(error)}. ${remedy}`);
  }
}

export function isHostError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}
