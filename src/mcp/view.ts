import * as z from "zod";

const DEFAULT_MAX_CHARS = 8000;
const MIN_CHARS = 200;

/** The arguments that shape a result and never reach the guest. */
export const viewShape = {
  maxChars: z
    .int()
    .min(MIN_CHARS)
    .optional()
    .describe(`A longer output, trace or list of files is cut in the middle. Default ${DEFAULT_MAX_CHARS}.`),
  offset: z.int().min(0).optional().describe("To read on: repeat the call with the offset that a cut gives."),
  base64: z.boolean().optional().describe("Give the output and collected files as base64."),
  json: z.boolean().optional().describe("Give the whole result as JSON, uncut. It costs many tokens."),
};

export type ViewArguments = z.infer<z.ZodObject<typeof viewShape>>;
export type View = ViewArguments & { maxChars: number };

export function splitView<Input extends ViewArguments>(input: Input): [View, Omit<Input, keyof View>] {
  const { maxChars = DEFAULT_MAX_CHARS, offset, base64, json, ...rest } = input;
  return [{ maxChars, offset, base64, json }, rest];
}

/**
 * Joins sections, each cut to `maxChars`; with an `offset`, gives that page of the uncut whole. A call always gives
 * the same answer, so paging needs no state.
 */
export function fitSections(sections: string[], { maxChars, offset }: View): string {
  const ended = sections.filter(Boolean).map(endLine);
  if (offset !== undefined) return page(ended.join(""), offset, maxChars);
  let start = 0;
  let fitted = "";
  for (const section of ended) {
    fitted += cutMiddle(section, start, maxChars);
    start += section.length;
  }
  return fitted;
}

export function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

function cutMiddle(text: string, start: number, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2);
  const head = wholeLines(text.slice(0, half));
  const last = text.slice(-half);
  const tail = last.slice(last.slice(0, half / 2).indexOf("\n") + 1);
  const cut = text.length - head.length - tail.length;
  const note = `[${cut} characters cut. To read on, repeat the call with offset: ${start + head.length}]`;
  return `${endLine(head)}${note}\n${tail}`;
}

function page(text: string, offset: number, maxChars: number): string {
  if (offset >= text.length) return `[Nothing is at offset ${offset}: there are ${text.length} characters]\n`;
  if (text.length - offset <= maxChars) return text.slice(offset);
  const shown = wholeLines(text.slice(offset, offset + maxChars));
  const next = offset + shown.length;
  return `${endLine(shown)}[${text.length - next} characters more. To read on, repeat the call with offset: ${next}]\n`;
}

/** Drops a last part of a line, unless that is most of the text. */
function wholeLines(text: string): string {
  const end = text.lastIndexOf("\n") + 1;
  return end > text.length / 2 ? text.slice(0, end) : text;
}
