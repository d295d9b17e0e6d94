import * as z from "zod";

const firstFormatSchema = z.looseObject({ format: z.literal(1), done: z.array(z.string()).optional() });

/**
 * The state of a loop or of a hook's session in format 2. Format 1, of 0.1.0 and 0.2.0, knew a loop's done tasks by their
 * keys alone. All else that format 2 adds is optional.
 */
export function upgradeAgentState(stored: unknown): unknown {
  const { data } = firstFormatSchema.safeParse(stored);
  return data ? { ...data, format: 2, done: data.done?.map((key) => ({ key })) } : stored;
}
