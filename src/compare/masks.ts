import type { Pair } from "../calls/compare.js";
import { collectedName, fileKey, type Effects, type FileChange } from "../contract/effects.js";
import type { Checkpoint, Screen } from "../contract/transcript.js";
import { sha256 } from "../support/hash.js";
import { decodeCp437, encodeCp437 } from "../support/text.js";
import type { DetailedAnswer } from "./differences.js";
import { maskText, PLACEHOLDER, type MaskedText } from "./mask-text.js";

/** Both answers, with a placeholder for what the masks cover in their output, screens and text files. */
export function maskAnswers([a, b]: Pair<DetailedAnswer>, masks: string[]): Pair<DetailedAnswer> {
  return masks.length === 0 ? [a, b] : [maskAnswer(a, b, masks), maskAnswer(b, a, masks)];
}

/** Whether the masks cover all that an answer says. Its effects count only if it has no other text. */
export function leavesNothing(answer: DetailedAnswer, masks: string[]): boolean {
  if (masks.length === 0 || answer.inspect || answer.checkpoints?.some(({ screenshot }) => screenshot)) return false;
  const [before, after] = [textsOf(answer), textsOf(maskAnswer(answer, answer, masks))];
  const part = /\S/.test(before.recorded) ? "recorded" : "effects";
  const left = after[part].replaceAll(PLACEHOLDER, "");
  return [/\S/, /[\p{L}\p{N}]/u].some((sign) => sign.test(before[part]) && !sign.test(left));
}

function textsOf(answer: DetailedAnswer): Record<"recorded" | "effects", string> {
  const { outputBase64, files, screen, checkpoints = [], effects } = answer;
  const rows = [screen, ...checkpoints.map((each) => each.screen)].flatMap((each) => each?.lines ?? []);
  const contents = (list: { base64?: string }[]): string[] =>
    list.map(({ base64 = "" }) => decodeCp437(Buffer.from(base64, "base64")));
  return {
    recorded: [...contents([{ base64: outputBase64 }, ...Object.values(files)]), ...rows].join("\n"),
    effects: [...contents(effects?.files ?? []), ...(effects?.screen?.only ?? [])].join("\n"),
  };
}

function maskAnswer(answer: DetailedAnswer, other: DetailedAnswer, masks: string[]): DetailedAnswer {
  const { outputBase64, files, screen, checkpoints, calls, effects } = answer;
  const output = maskText(decodeCp437(Buffer.from(outputBase64, "base64")), masks);
  const collected = Object.entries(files).map(([path, { base64 }]) => [
    path,
    { base64: maskFile(base64, masks).toString("base64") },
  ]);
  return {
    ...answer,
    outputBase64: bytesOf(output).toString("base64"),
    files: Object.fromEntries(collected),
    ...(screen && { screen: maskScreen(screen, masks) }),
    ...(checkpoints && { checkpoints: checkpoints.map((each) => maskCheckpoint(each, masks)) }),
    ...(calls && { calls: calls.map((call) => ({ ...call, outputBefore: output.offsetOf(call.outputBefore) })) }),
    ...(effects && { effects: maskEffects(effects, [changesOf(answer), changesOf(other)], masks) }),
  };
}

function maskEffects(effects: Effects, [own, others]: Pair<FileChange[]>, masks: string[]): Effects {
  const { screen, prompts } = effects;
  // A file is masked on both sides or on neither, since equal files must stay equal.
  const isOpaque = (file: FileChange): boolean =>
    file.unspecified !== undefined || (file.sha256 !== undefined && file.base64 === undefined);
  const opaque = new Set([...own, ...others].filter(isOpaque).map(fileKey));
  const files = own.map((file) => {
    if (file.base64 === undefined || opaque.has(fileKey(file))) return file;
    const content = maskFile(file.base64, masks);
    // The size is only shown, so it stays that of the file on the disk.
    return { ...file, sha256: sha256(content), base64: content.toString("base64") };
  });
  const maskList = (rows: string[]): string[] => maskRows(rows, masks).text.split("\n").filter(Boolean);
  const mask = (text: string): string => maskText(text, masks).text;
  return {
    ...effects,
    files,
    ...(prompts && { prompts: { first: mask(prompts.first), afterSteps: prompts.afterSteps.map(mask) } }),
    ...(screen && { screen: { only: maskList(screen.only), missing: maskList(screen.missing) } }),
  };
}

/** An effect has the content of a small file only, so that of a larger one is known only if it was collected. */
function changesOf({ effects, files }: DetailedAnswer): FileChange[] {
  return (effects?.files ?? []).map((file) => ({ ...files[collectedName(file)], ...file }));
}

/** A file with a zero byte is no text, and stays as it is. */
function maskFile(base64: string, masks: string[]): Buffer {
  const bytes = Buffer.from(base64, "base64");
  return bytes.includes(0) ? bytes : bytesOf(maskText(decodeCp437(bytes), masks));
}

/** Masked text may be of any length, so its row keeps the order of its colours, but not their columns. */
function maskCheckpoint(checkpoint: Checkpoint, masks: string[]): Checkpoint {
  const screen = maskScreen(checkpoint.screen, masks);
  const colors = checkpoint.colors?.map((change) =>
    screen.lines[change.row] === checkpoint.screen.lines[change.row] ? change : { ...change, column: 0 },
  );
  return { ...checkpoint, screen, ...(colors && { colors }) };
}

/** The cursor moves with the text before it. */
function maskScreen({ lines, cursor }: Screen, masks: string[]): Screen {
  const { text, offsetOf } = maskRows(lines, masks);
  const rows = text.split("\n");
  const inLine = Math.min(cursor.column, lines[cursor.row]?.length ?? 0);
  const offset = lines.slice(0, cursor.row).reduce((sum, line) => sum + line.length + 1, inLine);
  const before = text.slice(0, offsetOf(offset)).split("\n");
  return {
    lines: lines.map((_, row) => rows[row] ?? ""),
    cursor:
      cursor.row < lines.length
        ? { row: before.length - 1, column: before.at(-1)!.length + cursor.column - inLine }
        : cursor,
  };
}

function maskRows(rows: string[], masks: string[]): MaskedText {
  return maskText(rows.map((row) => `${row}\n`).join(""), masks);
}

function bytesOf({ text }: MaskedText): Buffer {
  return encodeCp437(text, "The masked text");
}
