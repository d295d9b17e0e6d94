import type { Transcript } from "../contract/transcript.js";

/** A transcript without `format`, `provenance` and `digest`. */
export type Reply = Omit<Transcript, "format" | "provenance" | "digest">;
