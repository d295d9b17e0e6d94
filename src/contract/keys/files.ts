import * as z from "zod";
import { fileContentsSchema, isSourceFile, type FileContent } from "../content.js";
import { checkLimit } from "../errors.js";
import { LIMITS } from "../limits.js";
import { defineKey } from "./define.js";
import { listFlag, onceFlag } from "./flags.js";

/** What is on C: when the run starts. */
export const fileKeys = {
  files: defineKey({
    schema: fileContentsSchema,
    description:
      'Files to put on C: first: 8.3 path under C:\\ to text (stored as code page 437, CRLF), { base64 }, or { source } for NASM. "DIR/": "" is an empty folder.',
    hash: "prepared",
    check: (files) => refuseManySources("files", files),
    flags: { file: listFlag("host[=dos]", "put a host file on C:, under another path if given") },
    fromFlags: ({ file = [] }, host) => host.files("--file", file),
    form: "uploads",
  }),

  bootFiles: defineKey({
    schema: fileContentsSchema,
    description: "Like files, but there before DOS starts: drivers, or a kernel under test.",
    hash: "prepared",
    check: (files) => refuseManySources("bootFiles", files),
    flags: { bootFile: listFlag("host[=dos]", "like --file, but there before DOS starts") },
    fromFlags: ({ bootFile = [] }, host) => host.files("--boot-file", bootFile),
    form: "uploads",
  }),

  configSys: defineKey({
    schema: z.string(),
    description: "The text of CONFIG.SYS for this call.",
    hash: (text, of) => of.content(text),
    flags: { configSys: onceFlag("file", "boot with this file as CONFIG.SYS") },
    fromFlags: ({ configSys = "" }, host) => host.text(configSys),
  }),

  addConfigSys: defineKey({
    schema: z.string(),
    description: "Lines to put after those that CONFIG.SYS has.",
    hash: (text, of) => of.content(text),
    flags: { addConfigSys: onceFlag("file", "boot with this file's lines after those of CONFIG.SYS") },
    fromFlags: ({ addConfigSys = "" }, host) => host.text(addConfigSys),
  }),
};

function refuseManySources(key: string, files: Record<string, FileContent>): void {
  const { length } = Object.values(files).filter(isSourceFile);
  checkLimit(`"${key}"`, length, "sources", LIMITS.sourceFiles, "Assemble some beforehand.");
}
