import * as z from "zod";
import { DEFAULTS, LIMITS } from "../limits.js";
import { defineKey } from "./define.js";
import { numberFlag, textFlag } from "./flags.js";

const TIME_LIMIT = { min: 1, max: LIMITS.timeLimitMs, unit: "milliseconds" };

/** The guest's clock. */
export const timeKeys = {
  clock: defineKey({
    schema: z
      .string()
      .refine(isDosClock, `must be a date and time from 1980 to 2099 with no zone, such as ${DEFAULTS.clock}`),
    description: `The guest's date and time at the first command. Default ${DEFAULTS.clock}.`,
    hash: "value",
    default: DEFAULTS.clock,
    flags: { clock: textFlag("time", `the guest's date and time at the start (default: ${DEFAULTS.clock})`) },
  }),

  timeLimitMs: defineKey({
    schema: z.int().min(TIME_LIMIT.min).max(TIME_LIMIT.max),
    description: `The limit in emulated milliseconds, of 10,000 instructions each. Default ${DEFAULTS.timeLimitMs}.`,
    hash: "value",
    default: DEFAULTS.timeLimitMs,
    flags: {
      timeLimit: numberFlag("ms", `the limit in emulated milliseconds (default: ${DEFAULTS.timeLimitMs})`, TIME_LIMIT),
    },
  }),
};

function isDosClock(text: string): boolean {
  if (!/^(19[89]|20\d)\d-\d\d-\d\dT\d\d:\d\d:\d\d$/.test(text)) return false;
  const date = new Date(`${text}Z`);
  return !Number.isNaN(date.getTime()) && date.toISOString().startsWith(text);
}
