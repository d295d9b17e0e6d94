/**
 * How a client sends a file to a server only once. This header lists the parts of a JSON body in order: `LENGTH` for so
 * many bytes of what is sent, `ID=LENGTH` for bytes that the server is also to keep, and `ID` for bytes that it has kept.
 * An id is a random UUID and no hash, so nobody can use another client's file, or learn that the server has it.
 */
import { MIB } from "./limits.js";

export const PARTS_HEADER = "dos-oracle-parts";
/** In an answer, the header has this value if the parts were kept. */
export const PARTS_KEPT = "kept";
/** With this status it lists the ids that the server lacks. */
export const PARTS_MISSING = 409;

export const PART_LIMITS = {
  /** A shorter file is sent every time. */
  leastBytes: 1024,
  /** Of one call. With so many, the header is under 6 KB. */
  files: 100,
  keptFiles: 10_000,
  keptBytes: 128 * MIB,
  keptMinutes: 10,
} as const;
