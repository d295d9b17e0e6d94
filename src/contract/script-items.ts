/** The items of `input` that wait, hold a key, move the mouse or keep the screen. */
import * as z from "zod";
import { KEY_ADVICE, KEY_PATTERN } from "./keys.js";
import { LIMITS } from "./limits.js";

export const SCRIPT_LIMITS = {
  /** Of all `wait` and `holdMs` together. */
  waitMs: LIMITS.timeLimitMs,
  textLength: 2000,
  nameLength: 40,
  checkpoints: 100,
  mouseCounts: 10_000,
} as const;

const milliseconds = z.int().min(0).max(SCRIPT_LIMITS.waitMs);
const counts = z.int().min(-SCRIPT_LIMITS.mouseCounts).max(SCRIPT_LIMITS.mouseCounts).optional();

export const SCRIPT_ITEMS = [
  z.strictObject({ waitFor: z.string().min(1).max(SCRIPT_LIMITS.textLength) }),
  z.strictObject({ wait: milliseconds }),
  z.strictObject({
    key: z
      .string()
      .refine((key) => KEY_PATTERN.test(key) || /^[a-z\d]$/i.test(key), `is not a known key. ${KEY_ADVICE}`),
    holdMs: milliseconds.min(1),
  }),
  z.strictObject({
    mouse: z.strictObject({ dx: counts, dy: counts, buttons: z.array(z.enum(["left", "right"])).optional() }),
  }),
  z.strictObject({
    checkpoint: z
      .string()
      .min(1)
      .max(SCRIPT_LIMITS.nameLength)
      .refine((name) => !/\p{C}/u.test(name), "must have no control characters"),
  }),
] as const;

export type ScriptItem = z.infer<(typeof SCRIPT_ITEMS)[number]>;

/** In the mouse's own counts, to the right and down. */
export interface MouseMove {
  dx: number;
  dy: number;
  left: boolean;
  right: boolean;
}

export type ScriptStep =
  | { kind: "waitFor"; text: string }
  | { kind: "wait"; ms: number }
  | { kind: "hold"; key: string; ms: number }
  | ({ kind: "mouse" } & MouseMove)
  | { kind: "checkpoint"; name: string };

export function stepOf(item: ScriptItem): ScriptStep {
  if ("waitFor" in item) return { kind: "waitFor", text: item.waitFor.normalize() };
  if ("wait" in item) return { kind: "wait", ms: item.wait };
  if ("holdMs" in item) return { kind: "hold", key: item.key, ms: item.holdMs };
  if ("checkpoint" in item) return { kind: "checkpoint", name: item.checkpoint };
  const { dx = 0, dy = 0, buttons = [] } = item.mouse;
  return { kind: "mouse", dx, dy, left: buttons.includes("left"), right: buttons.includes("right") };
}
