import * as z from "zod";
import { driveSchema, floppyName, type DiskChange } from "./drives.js";
import { KEY_ADVICE, KEY_PATTERN } from "./keys.js";

export const namedKeySchema = z.strictObject({
  key: z.string().regex(KEY_PATTERN, `is not a known key. ${KEY_ADVICE}`),
});

export const inputItemSchema = z.union([
  z.string(),
  namedKeySchema,
  // In place of a new disk, `disk` may name one used before: "A" or "B", or the Nth new one.
  z.strictObject({ insert: floppyName, disk: z.union([driveSchema, floppyName, z.int().min(1)]) }),
  z.strictObject({ eject: floppyName }),
]);

/** An item of `input` or `bootInput`, as a request spells it. */
export type InputItem = z.infer<typeof inputItemSchema>;

/** What an item of `input` or `bootInput` asks for. */
export type InputAction = { kind: "text"; text: string } | { kind: "key"; key: string } | DiskChange;

/** Tells the kinds of item apart, and numbers the new disks. */
export function actionsOf(input: string | readonly InputItem[] = []): InputAction[] {
  let newDisks = 0;
  return [input].flat().map((item): InputAction => {
    if (typeof item === "string") return { kind: "text", text: item };
    if ("key" in item) return { kind: "key", key: item.key };
    if ("eject" in item) return { kind: "eject", drive: item.eject };
    const { insert: drive, disk } = item;
    if (typeof disk !== "object") return { kind: "insert", drive, disk };
    return { kind: "insert", drive, disk: ++newDisks, newDisk: disk };
  });
}

export function isDiskChange(action: { kind: string }): action is DiskChange {
  return action.kind === "insert" || action.kind === "eject";
}
