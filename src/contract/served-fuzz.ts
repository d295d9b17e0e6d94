import { OracleError } from "./errors.js";
import { FUZZ_LIMITS, fuzzRequestSchema, type FuzzRequest } from "./fuzz.js";
import { parseWith } from "./parse.js";
import { passedLimit } from "./size.js";

const BOOT_LIMITS = { characters: FUZZ_LIMITS.servedBootBytes, values: 10_000 };

/** The boot files are measured first: a server validates them on its main thread, and sends them with every case. */
export function parseServedFuzzRequest(body: unknown): FuzzRequest {
  const { bootFiles, configSys } = Object(body) as Record<string, unknown>;
  const passed = passedLimit([bootFiles, configSys], BOOT_LIMITS);
  if (!passed) return parseWith(fuzzRequestSchema, body);
  const message = `The boot files are over the limit of ${passed}. Send only the kernel or the driver, or import an image.`;
  throw new OracleError("too-large", message);
}
