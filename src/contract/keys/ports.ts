import * as z from "zod";
import { contentLength, contentSchema } from "../content.js";
import { checkLimit } from "../errors.js";
import { LIMITS } from "../limits.js";
import { defineKey } from "./define.js";
import { onceFlag, textFlag } from "./flags.js";

/** What is at the other end of COM1 and LPT1. `collect` returns what the guest sends there. */
export const portKeys = {
  serialInput: defineKey({
    schema: contentSchema,
    description: "Text or { base64 } that arrives on COM1. Collect COM1 for what is sent back.",
    hash: (content, of) => (contentLength(content) > 0 ? of.content(content) : undefined),
    check: (content) => checkLimit('"serialInput"', contentLength(content), "bytes", LIMITS.portBytes, "Send less."),
    flags: { serialInput: onceFlag("file", "send this file's bytes to COM1") },
    fromFlags: ({ serialInput = "" }, host) => host.bytes(serialInput, LIMITS.portBytes),
    form: "content",
  }),

  printer: defineKey({
    schema: z.enum(["online", "offline"]),
    description: "Default online. Collect PRN for what is printed.",
    hash: "value",
    default: "online",
    flags: { printer: textFlag("state", "online (the default) or offline") },
  }),
};
