import * as z from "zod";
import { base64Schema, contentSchema, contentsSchema, encodingSchema } from "../content.js";
import { tooLarge } from "../errors.js";
import { DEFAULTS, LIMITS } from "../limits.js";
import { defineKey } from "./define.js";
import { listFlag, onceFlag } from "./flags.js";

/** What to run, and on which DOS. */
export const programKeys = {
  image: defineKey({
    schema: z.string().min(1),
    description: `The DOS to ask: a name in the store. Default "${DEFAULTS.image}".`,
    hash: "never",
    flags: { image: onceFlag("name", `the DOS to ask (default: ${DEFAULTS.image})`) },
  }),

  commands: defineKey({
    schema: z.array(z.string()).min(1),
    description: `DOS command lines of up to ${LIMITS.commandLength} characters, each run as if typed at the prompt.`,
    hash: "value",
    check({ length }) {
      if (length <= LIMITS.commands) return;
      throw tooLarge(`${length} commands are over the limit of ${LIMITS.commands}. Use a batch file.`);
    },
    flags: { before: listFlag("line", "run this command line first, such as SHARE") },
  }),

  program: defineKey({
    schema: z.strictObject({ name: z.string(), base64: base64Schema }),
    description: "A .COM, .EXE or .BAT to put in C:\\ and run. Its name must be 8.3.",
    hash: "prepared",
    form: "program",
  }),

  source: defineKey({
    schema: contentSchema,
    description: "NASM source, assembled to PROBE.COM and run. Start it with org 100h.",
    hash: "prepared",
    form: "source",
  }),

  includes: defineKey({
    schema: contentsSchema,
    description: "The other files of source (%include, incbin): name to content.",
    hash: "never",
    onlyWith: { keys: ["source"], advice: 'To put files on C:, use "files".' },
    form: "uploads",
  }),

  kit: defineKey({
    schema: z.string().min(1),
    description: "An earlier probe.inc, as provenance.kit named it.",
    hash: "never",
    flags: { kit: onceFlag("name", "assemble with an earlier probe.inc, as provenance.kit named it") },
  }),

  encoding: defineKey({
    schema: encodingSchema,
    description: "Of text given as bytes, if not UTF-8: cp437.",
    hash: "never",
    flags: { encoding: onceFlag("name", "the encoding of the text files read, such as cp437 (default: UTF-8)") },
  }),

  args: defineKey({
    schema: z.string(),
    description: "The command tail of program or source.",
    hash: "value",
    default: "",
    onlyWith: { keys: ["program", "source"], advice: 'With "commands", put the arguments in the line.' },
  }),
};
