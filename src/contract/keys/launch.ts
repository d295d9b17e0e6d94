import * as z from "zod";
import { refusal } from "../errors.js";
import { DEFAULTS } from "../limits.js";
import { defineKey } from "./define.js";
import { textFlag, type Flag } from "./flags.js";

const launchSchema = z.enum(["shell", "as-shell", "direct"]);
export type Launch = z.infer<typeof launchSchema>;

/** Above the BIOS's data, and with 64 KB of room below its extended data. */
const SEGMENTS = { min: 0x60, max: 0x8fc0 };
const SEGMENT_RANGE = "a segment from 60h to 8FC0h";

const segmentFlag: Flag<number> = {
  placeholder: "hex",
  help: "where --launch direct puts the PSP (default: 2000)",
  parse(text) {
    const digits = /^(?:0x)?([0-9a-f]{1,5})h?$/i.exec(text)?.[1];
    const segment = parseInt(digits ?? "", 16);
    if (segment >= SEGMENTS.min && segment <= SEGMENTS.max) return segment;
    throw refusal(`Give ${SEGMENT_RANGE}, in hex.`);
  },
};

/** How the program is started. */
export const launchKeys = {
  launch: defineKey({
    schema: launchSchema,
    description: "For a kernel with no shell: as-shell runs the program as COMMAND.COM; direct needs only INT 21h set.",
    hash: "value",
    default: "shell",
    check(launch, request) {
      const reason = launch === "shell" ? undefined : whyShellIsNeeded(request);
      if (reason === undefined) return;
      const message = `This needs a shell, and "launch": "${launch}" uses none: ${reason}. Give a .COM or a source, or leave "launch" out.`;
      throw refusal(message);
    },
    flags: { launch: textFlag("how", "start the program: shell (the default), as-shell or direct") },
  }),

  loadSegment: defineKey({
    schema: z.int().min(SEGMENTS.min, `must be ${SEGMENT_RANGE}`).max(SEGMENTS.max, `must be ${SEGMENT_RANGE}`),
    description: `Where direct puts the PSP. Default ${DEFAULTS.loadSegment} (2000h).`,
    hash: "value",
    default: DEFAULTS.loadSegment,
    onlyWith: { keys: ["program", "source"], advice: 'It says where "launch": "direct" loads that.' },
    check(_, { launch }) {
      if (launch === "direct") return;
      throw refusal('"loadSegment" goes with "launch": "direct". Otherwise DOS chooses the place.');
    },
    flags: { loadSegment: segmentFlag },
  }),
};

/** What in a request only a shell can do, if anything. */
export function whyShellIsNeeded(request: {
  commands?: unknown;
  program?: unknown;
  args?: unknown;
}): string | undefined {
  const { commands, program, args } = request;
  if (commands !== undefined) return 'it has "commands"';
  const name = typeof program === "object" && program !== null && "name" in program ? String(program.name) : "";
  if (/\.BAT$/i.test(name)) return "its program is a batch file";
  return typeof args === "string" && /[<>|]/.test(args.replace(/"[^"]*"/g, ""))
    ? 'its "args" redirect or pipe'
    : undefined;
}
