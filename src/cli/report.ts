import type { Request } from "../contract/request.js";
import type { Checkpoint, Transcript } from "../contract/transcript.js";
import { onHost } from "../host/files.js";
import { picturePath } from "../host/picture-path.js";
import { inspectionLines } from "../report/inspection-text.js";
import { shortPostMortem, stopLines, stopListLines } from "../report/stop-text.js";
import { traceLines } from "../report/trace-line.js";
import { describeUnusedInRun } from "../report/unused-text.js";
import { writeFileAtomic } from "../support/atomic.js";
import type { AskingFlags, OneImageFlags } from "./asking-flags.js";

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** With `--stderr`, each step's standard output and then its standard error. */
export function printOutput({ output, steps }: Transcript, flags: OneImageFlags): void {
  if (!flags.stderr) return void process.stdout.write(output);
  for (const { stdout = "", stderr } of steps) {
    process.stdout.write(stdout);
    process.stderr.write(stderr);
  }
}

/** All that a person should know of a transcript beside its output, on standard error. */
export function printNotes(transcript: Transcript, request: Request, flags: AskingFlags): void {
  const { output, bootOutput, trace, inspect, postMortem, screen, checkpoints = [] } = transcript;
  const chosenBoot = (flags.configSys ?? flags.addConfigSys ?? flags.bootFile ?? flags.bootInput) !== undefined;
  const didNotBoot = transcript.steps.length === 0;
  const lines = [
    ...section("boot", (chosenBoot || didNotBoot) && bootOutput.trim() ? [bootOutput.trimEnd()] : undefined),
    ...section("trace", trace?.flatMap(traceLines)),
    ...section("inspect", inspect && inspectionLines(inspect)),
    ...section("stops", stopsOf(transcript)),
    ...checkpoints.flatMap((checkpoint) =>
      section(`checkpoint ${checkpoint.name}`, [checkpointText(checkpoint, flags)]),
    ),
    ...section("screen", screen && [screen.lines.join("\n").trimEnd()]),
    ...(postMortem ? stopLines(postMortem, "Post-mortem") : []),
    ...[...describeUnusedInRun(request, transcript), ...warningsOf(transcript, flags)].map(
      (warning) => `dos-oracle: ${warning}`,
    ),
  ];
  // A prompt leaves its line open, and on a terminal the two streams share that line.
  const lead = /[^\n]$/.test(output.slice(-1)) && process.stdout.isTTY && process.stderr.isTTY ? "\n" : "";
  if (lines.length > 0) process.stderr.write(`${lead}${lines.join("\n")}\n`);
}

/** The stops and the post-mortem of one side of a diff, which its patch does not compare. */
export function printSide(name: string, transcript: Transcript): void {
  const { postMortem } = transcript;
  const lines = [
    ...section(`stops of ${name}`, stopsOf(transcript)),
    ...(postMortem ? section(name, shortPostMortem(postMortem)) : []),
  ];
  for (const line of lines) process.stderr.write(`${line}\n`);
}

/** What went wrong in a run, or may have. */
export function warningsOf(transcript: Transcript, { collect, out, json }: AskingFlags): string[] {
  const { outcome, detail, steps, caveats, screenOnly } = transcript;
  const files = Object.keys(transcript.files);
  return [
    ...steps.flatMap(({ command, exception }) =>
      exception ? [`processor exception in "${command}": ${exception}`] : [],
    ),
    ...caveats.map(({ code, message }) => `caveat ${code}: ${message}`),
    ...(collect && files.length === 0 ? [`no file matches ${collect.join(" or ")}.`] : []),
    ...(files.length > 0 && out === undefined && !json ? [`collected ${files.join(", ")}. ${HOW_TO_KEEP}`] : []),
    ...(screenOnly ? [screenOnly.length > 0 ? SCREEN_ONLY.text : SCREEN_ONLY.graphics] : []),
    ...(outcome === "completed" ? [] : [`${outcome}: ${detail}`]),
  ];
}

const SCREEN_ONLY = {
  text: "some text went to the screen and not to the output. To see it, add --screen.",
  graphics: "the screen is in a graphics mode. To see it, add --screenshot <file.png>.",
};
const HOW_TO_KEEP = "Nothing was saved: add --out <dir>, or --json.";

export async function saveFiles(
  { files, screenshot, checkpoints = [] }: Transcript,
  { out, screenshot: picture }: Pick<AskingFlags, "out" | "screenshot">,
): Promise<void> {
  if (out !== undefined) (await import("../host/out.js")).writeCollected(out, files);
  if (picture === undefined) return;
  if (screenshot) saveFile(picture, Buffer.from(screenshot.base64, "base64"));
  for (const { name, screenshot: png } of checkpoints)
    if (png) saveFile(picturePath(picture, name), Buffer.from(png.base64, "base64"));
}

export function saveFile(path: string, bytes: Uint8Array): void {
  onHost("write", path, () => writeFileAtomic(path, bytes));
}

function checkpointText({ name, screen, screenshot }: Checkpoint, flags: AskingFlags): string {
  if (!screenshot) return screen.lines.join("\n").trimEnd();
  if (flags.screenshot === undefined) return `(${SCREEN_ONLY.graphics})`;
  return `(a graphics mode: see ${picturePath(flags.screenshot, name)})`;
}

function stopsOf({ stops }: Transcript): string[] | undefined {
  return stops && (stops.length > 0 ? stopListLines(stops) : ["none"]);
}

function section(title: string, lines: string[] | undefined): string[] {
  return lines ? [`--- ${title}`, ...lines] : [];
}
