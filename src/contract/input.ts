import * as z from "zod";
import { driveSchema, floppyName, type DiskChange } from "./drives.js";
import { KEY_ADVICE, KEY_PATTERN } from "./keys.js";
import { SCRIPT_ITEMS, stepOf, type ScriptStep } from "./script-items.js";

export const namedKeySchema = z.strictObject({
  key: z.string().regex(KEY_PATTERN, `is not a known key. ${KEY_ADVICE}`),
});

/** A disk that was used before: the one that A or B started with, or the Nth new one. */
export const EARLIER_DISKS = [floppyName, z.int().min(1)] as const;

/** The kinds of item that bring no disk. */
export const PLAIN_ITEMS = [
  z.string(),
  namedKeySchema,
  z.strictObject({ eject: floppyName }),
  ...SCRIPT_ITEMS,
] as const;

export const INPUT_ADVICE =
  'must be a string, or a list of strings, named keys such as { "key": "F1" }, { "insert": "A", "disk": ... }, { "eject": "A" }, ' +
  '{ "waitFor": "TEXT" }, { "wait": 500 }, { "key": "Alt", "holdMs": 200 }, { "mouse": { "dx": 8, "dy": 0, "buttons": ["left"] } } and { "checkpoint": "NAME" }';

const inputItemSchema = z.union([
  ...PLAIN_ITEMS,
  z.strictObject({ insert: floppyName, disk: z.union([driveSchema, ...EARLIER_DISKS]) }),
]);

export const inputSchema = z.union([z.string(), z.array(inputItemSchema)], { error: INPUT_ADVICE });

/** An item of `input` or `bootInput`, as a request spells it. */
export type InputItem = z.infer<typeof inputItemSchema>;

/** What an item of `input` or `bootInput` asks for. */
export type InputAction = { kind: "text"; text: string } | { kind: "key"; key: string } | DiskChange | ScriptStep;

/** Tells the kinds of item apart, and numbers the new disks. */
export function actionsOf(input: string | readonly InputItem[] = []): InputAction[] {
  let newDisks = 0;
  return [input].flat().map((item): InputAction => {
    if (typeof item === "string") return { kind: "text", text: item };
    if ("key" in item && !("holdMs" in item)) return { kind: "key", key: item.key };
    if ("eject" in item) return { kind: "eject", drive: item.eject };
    if (!("insert" in item)) return stepOf(item);
    const { insert: drive, disk } = item;
    if (typeof disk !== "object") return { kind: "insert", drive, disk };
    return { kind: "insert", drive, disk: ++newDisks, newDisk: disk };
  });
}

export function isDiskChange(action: { kind: string }): action is DiskChange {
  return action.kind === "insert" || action.kind === "eject";
}

/** The time that a script's `wait` and `holdMs` take. */
export function waitingMs(actions: InputAction[]): number {
  return actions.reduce((total, action) => total + ("ms" in action ? action.ms : 0), 0);
}

/** Whether it is neither typed nor a change of disk. */
export function isScriptStep(action: { kind: string }): action is ScriptStep {
  return action.kind !== "text" && action.kind !== "key" && !isDiskChange(action);
}
