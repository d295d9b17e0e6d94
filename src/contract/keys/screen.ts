import * as z from "zod";
import { defineKey } from "./define.js";
import { switchFlag, textFlag } from "./flags.js";

/** The display at the end of the run. */
export const screenKeys = {
  screen: defineKey({
    schema: z.boolean(),
    description: "Return the final text screen, direct writes included.",
    hash: "value",
    default: false,
    flags: { screen: switchFlag("show the final text screen") },
  }),

  screenshot: defineKey({
    schema: z.boolean(),
    description: "Return a PNG of the final screen.",
    hash: "value",
    default: false,
    flags: { screenshot: textFlag("file.png", "save a picture of the final screen") },
    fromFlags: () => true,
  }),
};
