import { tooLarge } from "./errors.js";
import { FUZZ_LIMITS, fuzzRequestSchema, type FuzzRequest } from "./fuzz.js";
import { parseWith } from "./parse.js";
import { passedLimit } from "./size.js";

const BOOT_LIMITS = { characters: FUZZ_LIMITS.servedBootBytes, values: 10_000 };

export function parseServedFuzzRequest(body: unknown): FuzzRequest {
  return parseWith(fuzzRequestSchema, refuseLargeBootFiles(body));
}

/** A server holds the boot files on its main thread, and sends them with every case. */
export function refuseLargeBootFiles<Body>(body: Body): Body {
  const { bootFiles, configSys } = Object(body) as Record<string, unknown>;
  const passed = passedLimit([bootFiles, configSys], BOOT_LIMITS);
  if (!passed) return body;
  const message = `The boot files are over the limit of ${passed}. Send only the kernel or the driver, or import an image.`;
  throw tooLarge(message);
}
