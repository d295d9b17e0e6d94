import * as z from "zod";

export const MAX_DEFINES = 200;
const MAX_DEFINE_LENGTH = 1000;
export const MAX_INCLUDE_PATHS = 50;

const definesSchema = z
  .record(
    z.string(),
    z
      .string()
      .max(MAX_DEFINE_LENGTH)
      .regex(/^[ -~]*$/, "must be one line of ASCII"),
  )
  .refine((defines) => Object.keys(defines).every(isMacroName), "has a name that NASM does not take for a macro")
  .refine((defines) => Object.keys(defines).length <= MAX_DEFINES, `has more than ${MAX_DEFINES} names`);

/** The keys of `assemble` that a request to run a source does not have. */
export const assemblyShape = {
  defines: definesSchema.optional().describe("Macros to define first, as NASM's -D does: name to value."),
  includePaths: z
    .array(z.string())
    .max(MAX_INCLUDE_PATHS)
    .optional()
    .describe("Folders among includes in which to look for a file, as NASM's -I does."),
  listing: z.boolean().optional().describe("Return NASM's listing: the offset and bytes of each line."),
  map: z.boolean().optional().describe("Return NASM's map: the sections, and the address of each label."),
};

function isMacroName(name: string): boolean {
  return name.length <= MAX_DEFINE_LENGTH && /^[A-Za-z_.?@][\w.?@$#~]*$/.test(name);
}
