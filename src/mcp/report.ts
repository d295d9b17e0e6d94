import type { Request } from "../contract/request.js";
import type { Screen, Step, TraceEntry, Transcript } from "../contract/transcript.js";
import { inspectionLines } from "../report/inspection-text.js";
import { shortPostMortem, stopListLines } from "../report/stop-text.js";
import { decodeOutput } from "../support/text.js";
import { traceLines } from "../report/trace-line.js";
import { describeUnusedInRun } from "../report/unused-text.js";
import { endLine } from "./view.js";

const PREVIEW_BYTES = 64;
/** Control characters but those of DOS text: bell to carriage return, Ctrl-Z and escape. */
const isBinaryByte = (byte: number): boolean => byte < 0x07 || (byte > 0x0d && byte < 0x1a);

/** What must be said beside an output for it not to mislead. */
export function warningsOf({ outcome, detail, steps, caveats }: Transcript): string[] {
  const faulted = steps.filter(({ exception }) => exception);
  return [
    ...(outcome === "completed" ? [] : [`${outcome}: ${detail}`]),
    ...new Set(faulted.map(({ command, exception }) => `processor exception in "${command}": ${exception}`)),
    ...caveats.map(({ code, message }) => `caveat ${code}: ${message}`),
  ];
}

/** The lines that are never cut. */
export function headline(transcript: Transcript): string {
  const { provenance, outcome, exitCode, digest, postMortem } = transcript;
  const exit = exitCode === null ? "" : `, exit code ${exitCode}`;
  const notes = [...warningsOf(transcript), ...(postMortem ? shortPostMortem(postMortem) : [])];
  return [`${provenance.image}: ${outcome}${exit}, digest ${digest}`, ...notes].join("\n") + "\n";
}

/** Only where the call changed the boot, or the boot failed. `owner` ends the title. */
export function bootSection(transcript: Transcript, request: Request, owner = ""): string {
  const { bootOutput, steps } = transcript;
  const [unread] = describeUnusedInRun(request, transcript);
  const matters =
    (request.configSys ?? request.addConfigSys ?? request.bootFiles ?? request.bootInput) !== undefined ||
    steps.length === 0;
  const output = matters && bootOutput ? titled(`boot output${owner}`, bootOutput) : "";
  return unread ? output + titled(`boot files${owner}`, unread) : output;
}

/** All else that was asked for, each thing once. `owner` ends the title of what images that agree need not share. */
export function sectionsOf(transcript: Transcript, request: Request, base64 = false, owner = ""): string[] {
  const { files, outputBase64 } = transcript;
  return [
    base64 ? titled("output, base64", outputBase64) : titled("output", outputByStep(transcript, request)),
    ...traceAndTableSections(transcript, owner),
    ...screenSections(transcript),
    request.collect ? filesSection(files, base64) : "",
  ];
}

export function screenSections({ checkpoints = [], screen }: Pick<Transcript, "checkpoints" | "screen">): string[] {
  const shown = checkpoints.map((each) =>
    each.screenshot
      ? `--- checkpoint ${each.name}: a picture\n`
      : screenSection(each.screen, `checkpoint ${each.name}`),
  );
  return screen ? [...shown, screenSection(screen)] : shown;
}

export function traceAndTableSections({ steps, trace, inspect }: Transcript, owner = ""): string[] {
  return [
    trace ? titled(`trace${owner}`, traceText(trace, steps.length > 1)) : "",
    inspect ? titled("inspect", inspectionLines(inspect).join("\n")) : "",
  ];
}

/** What no comparison shows, so that each DOS has its own. */
export function ownSections({ stops, screenOnly }: Transcript, owner = ""): string[] {
  return [
    stops ? titled(`stops${owner}`, stopListLines(stops).join("\n")) : "",
    screenOnly ? screenOnlySection(screenOnly, owner) : "",
  ];
}

export function titled(title: string, body: string): string {
  return body ? `--- ${title}\n${endLine(body)}` : `--- ${title}: none\n`;
}

function outputByStep({ steps, output }: Transcript, { commands = [], program, source }: Request): string {
  const [first] = steps;
  const lines = commands.length + Number(program !== undefined || source !== undefined);
  if (lines <= 1) return first ? withNotes(output, stepNotes(first)) : output;
  const shown = steps.map((step) => {
    const exit = step.exitCode === null ? [] : [`exit code ${step.exitCode}`];
    return `> ${step.command}\n${endLine(withNotes(step.output, [...exit, ...stepNotes(step)]))}`;
  });
  const left = lines - steps.length;
  return withNotes(shown.join(""), left > 0 ? [`not run: ${left} of ${lines} commands`] : []);
}

function stepNotes({ output, stderr, termination }: Step): string[] {
  const onStderr = stderr === output ? "all" : `${stderr.length} characters`;
  return [
    termination !== null && termination !== "normal" ? `ended by: ${termination}` : "",
    stderr ? `${onStderr} on standard error` : "",
  ].filter(Boolean);
}

function withNotes(output: string, notes: string[]): string {
  return notes.length ? `${endLine(output)}[${notes.join("; ")}]\n` : output;
}

function traceText(trace: TraceEntry[], namesStep: boolean): string {
  const lead = ({ step }: TraceEntry): string => (step < 0 ? "boot: " : namesStep ? `step ${step + 1}: ` : "");
  return trace.map((call) => lead(call) + traceLines(call).join("\n")).join("\n");
}

function screenSection({ lines, cursor }: Screen, title = "screen"): string {
  return titled(`${title}, cursor at row ${cursor.row}, column ${cursor.column}`, lines.join("\n").trimEnd());
}

function screenOnlySection(rows: string[], owner: string): string {
  if (rows.length === 0) return `--- the screen${owner} is in a graphics mode: screenshot: true shows it\n`;
  return titled(`text${owner} that went to the screen and not to output (screen: true gives it all)`, rows.join("\n"));
}

function filesSection(files: Transcript["files"], base64: boolean): string {
  const shown = Object.entries(files).map(([path, file]) => {
    const bytes = Buffer.from(file.base64, "base64");
    const title = `file ${path}, ${bytes.length} bytes`;
    if (base64) return titled(`${title}, base64`, file.base64);
    if (!bytes.some(isBinaryByte)) return titled(title, decodeOutput(bytes));
    const more = bytes.length > PREVIEW_BYTES ? " ... [base64: true gives it all]" : "";
    return titled(`${title}, hex`, bytes.toString("hex", 0, PREVIEW_BYTES).replace(/..\B/g, "$& ") + more);
  });
  return shown.join("") || titled("collected files", "");
}
