import * as z from "zod";
import { checkDiskChanges, type DriveOptions } from "../drives.js";
import { checkLimit, refusal } from "../errors.js";
import {
  actionsOf,
  inputSchema,
  isDiskChange,
  namedKeySchema,
  waitingMs,
  type InputAction,
  type InputItem,
} from "../input.js";
import { LIMITS } from "../limits.js";
import { SCRIPT_LIMITS } from "../script-items.js";
import { defineKey } from "./define.js";
import { inputFromFlag } from "./drive-flags.js";
import { listFlag } from "./flags.js";
import { parseInput } from "./input-text.js";

export const inputKeys = {
  input: defineKey({
    schema: inputSchema,
    description:
      'Keys to type when the guest waits: a string (\\n is Enter), or a list of strings, { "key": "F1" } (or Escape, Alt+F, Ctrl+C), ' +
      '{ insert: "A", disk } (as in drives), { eject: "A" }, { waitFor: text on the screen }, { wait: ms }, { key, holdMs }, ' +
      '{ mouse: { dx, dy, buttons: ["left"] } } and { checkpoint: name }, which returns the screen then.',
    hash: (keys, of) => (countKeys(keys) > 0 ? of.input(keys, "input") : undefined),
    check(input, { drives }) {
      const advice = "Put the text in a file, and redirect it with <.";
      checkLimit('"input"', countKeys(input), "keys", LIMITS.inputKeys, advice);
      checkDiskChanges(actionsOf(input).filter(isDiskChange), drives as DriveOptions | undefined);
      checkScript(actionsOf(input));
    },
    flags: {
      input: listFlag(
        "text",
        "keys to type: \\n is Enter, \\{F1} a named key, \\{insert A=file} a floppy, \\{waitFor TEXT} a wait",
      ),
    },
    fromFlags: ({ input = [] }, host) => inputFromFlag(input.join(""), host),
    form: "keys",
  }),

  bootInput: defineKey({
    schema: z.union([z.string(), z.array(z.union([z.string(), namedKeySchema]))], {
      error: 'must be a string, or a list of strings and named keys such as { "key": "F8" }',
    }),
    description: "Like input, but for the boot: F5, F8, a CONFIG.SYS menu.",
    hash: (keys, of) => (countKeys(keys) > 0 ? of.input(keys, "bootInput") : undefined),
    check(keys) {
      checkLimit('"bootInput"', countKeys(keys), "keys", LIMITS.bootKeys, 'Give keys for the commands as "input".');
    },
    flags: { bootInput: listFlag("text", "keys for the boot, such as \\{F8}, written as for --input") },
    fromFlags: ({ bootInput = [] }) => parseInput(bootInput.join(""), "--boot-input"),
    form: "keys",
  }),
};

function checkScript(actions: InputAction[]): void {
  checkLimit('"input"', waitingMs(actions), "ms of waiting", SCRIPT_LIMITS.waitMs, "Wait less.");
  const names = actions.flatMap((action) => (action.kind === "checkpoint" ? action.name : []));
  checkLimit('"input"', names.length, "checkpoints", SCRIPT_LIMITS.checkpoints, "Take fewer.");
  // Their pictures become files, whose names a host may take in any case.
  const twin = names.find((name, index) => names.findIndex((each) => isSameName(each, name)) < index);
  if (twin !== undefined)
    throw refusal(`"input" has the checkpoint ${JSON.stringify(twin)} twice. Give each a name of its own.`);
}

function isSameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

function countKeys(input: string | InputItem[]): number {
  return actionsOf(input).reduce((total, action) => total + (action.kind === "text" ? action.text.length : 1), 0);
}
