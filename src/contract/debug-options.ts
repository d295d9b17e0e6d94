import * as z from "zod";

export const DEBUG_LIMITS = {
  /** In each of `break`, `watch` and `dump`. */
  places: 64,
  placeLength: 300,
  /** This limits all watched places together, and all dumped ones. */
  bytes: 4096,
  history: 1000,
  stops: 1000,
  symbolFiles: 32,
  /** This limits all symbol files together. */
  symbolBytes: 16 * 1024 * 1024,
  /** The most instructions that `debug` single-steps. */
  instructions: 100_000_000,
} as const;

export const DEBUG_DEFAULTS = { maxStops: 100, watchBytes: 2, dumpBytes: 16, postMortemHistory: 32 } as const;

/** Where a trace or the stops begin. Each takes in those before it. */
const scopeSchema = z.enum(["program", "shell", "boot"]);

export const traceOptionsSchema = z.strictObject({
  interrupts: z
    .array(z.union([z.int().min(0).max(0xff), z.literal("driver")]))
    .min(1)
    .optional(),
  from: scopeSchema.optional(),
});

const placesSchema = z.array(z.string()).optional();

/** The keys of `debug` that ask for no stops. They are for programs, such as `check`. */
export const debugSwitches = {
  postMortem: z.boolean().optional(),
  calls: z.boolean().optional(),
  effects: z.union([z.boolean(), z.literal("causes")]).optional(),
};

export const debugSchema = z.strictObject({
  break: placesSchema,
  watch: placesSchema,
  dump: placesSchema,
  history: z.int().min(0).max(DEBUG_LIMITS.history).optional(),
  maxStops: z.int().min(1).max(DEBUG_LIMITS.stops).optional(),
  from: scopeSchema.optional(),
  ...debugSwitches,
});

export type Scope = z.infer<typeof scopeSchema>;
export type TraceOptions = z.infer<typeof traceOptionsSchema>;
export type DebugOptions = z.infer<typeof debugSchema>;
