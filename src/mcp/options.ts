/** The rare arguments of the tools that ask. They are listed as one, `options`, so that each tool stays small. */
import type { RequestKeyName } from "../contract/keys/index.js";
import type { ViewArguments } from "./view.js";

export const OPTIONS = "options";
export const OPTIONS_URI = "dos-oracle://options";

/** A value of each, which tells a model its type and its meaning in the least room. */
const OPTION_EXAMPLES = {
  bootFiles: { "MY.SYS": { source: "..." } },
  configSys: "FILES=20",
  addConfigSys: "DEVICE=MY.SYS",
  drives: { A: { size: "1.44M" } },
  inspect: ["mcb", "sft", "disk"],
  debug: { break: ["int 21/3D"] },
  screen: true,
  screenshot: true,
  timeLimitMs: 10_000,
  clock: "1992-01-01T00:00:00",
  includes: { "a.inc": "..." },
  launch: "direct",
  loadSegment: 8192,
  bootInput: [{ key: "F5" }],
  serialInput: "text",
  printer: "offline",
  symbols: { "my.lst": "..." },
  encoding: "cp437",
  kit: "...",
  saveImage: "name",
  maxChars: 8000,
  offset: 0,
  base64: true,
  json: true,
} satisfies Partial<Record<RequestKeyName | keyof ViewArguments | "saveImage", unknown>>;

export function isOption(name: string): name is keyof typeof OPTION_EXAMPLES {
  return Object.hasOwn(OPTION_EXAMPLES, name);
}

/** Describes those of these arguments that are options. */
export function describeOptions(names: string[]): string {
  const examples = Object.entries(OPTION_EXAMPLES)
    .filter(([name]) => names.includes(name))
    // A double quote would cost two bytes in the tool's JSON.
    .map(([name, example]) => `${name}:${JSON.stringify(example).replaceAll('"', "'")}`);
  return `Rare settings, by example: ${examples.join(" ")}. The resource ${OPTIONS_URI} explains each.`;
}
