import Negotiator from "negotiator";
import type { Request } from "../contract/request.js";
import type { DiffResult, Transcript } from "../contract/transcript.js";
import { traceAndTableSections, ownSections, screenSections, warningsOf } from "../mcp/report.js";
import { diffVerdict } from "../report/patch.js";
import { stopLines } from "../report/stop-text.js";

const [JSON_TYPE, TEXT_TYPE] = ["application/json", "text/plain"];
/** Any but the weight. The library would pass over a range whose charset is not the answer's. */
const PARAMETER = /;(?!\s*q=)[^;,]*/gi;

/** Only when text is wanted more than JSON: axios, for one, accepts both alike and expects JSON. */
export function prefersText(accept: string = ""): boolean {
  const choose = (ranges: string[]): string | undefined =>
    new Negotiator({ headers: { accept: ranges.join() } }).mediaType([JSON_TYPE, TEXT_TYPE]);
  // Of two that are wanted alike, the library takes the one that is named first.
  const ranges = accept.replace(PARAMETER, "").split(",");
  return choose(ranges) === TEXT_TYPE && choose(ranges.toReversed()) === TEXT_TYPE;
}

/**
 * The output, and any checkpoints, tables, stops or detailed trace that were asked for. A hang or a gap of the emulator adds a note,
 * so that it does not pass for an answer.
 */
export function transcriptAsText(transcript: Transcript, withPostMortem: boolean): string {
  const { outcome, output, checkpoints, screen } = transcript;
  const trace = transcript.trace?.[0]?.before && transcript.trace;
  const asked = { ...transcript, trace, screenOnly: undefined };
  const sections = [
    ...traceAndTableSections(asked),
    ...screenSections({ checkpoints, screen: outcome === "completed" ? undefined : screen }),
    ...ownSections(asked),
    withPostMortem && postMortemText(transcript),
  ];
  const notes = [...sections.filter(Boolean), ...warningsOf(transcript).map((warning) => `[${warning}]\n`)];
  const lineEnd = notes.length && output && !output.endsWith("\n") ? "\n" : "";
  return output + lineEnd + notes.join("");
}

export function verdictHeaders({ outcome, exitCode, digest }: Transcript): Record<string, string> {
  return {
    "dos-oracle-outcome": outcome,
    "dos-oracle-digest": digest,
    ...(exitCode !== null && { "dos-oracle-exit-code": String(exitCode) }),
  };
}

export function diffAsText(result: DiffResult, withPostMortems: boolean): string {
  const { agree, patch, transcripts } = result;
  const notes = transcripts.flatMap((transcript) =>
    warningsOf(transcript).map((warning) => `[${transcript.provenance.image}: ${warning}]\n`),
  );
  const postMortems = withPostMortems
    ? transcripts.map((each) => postMortemText(each, ` of ${each.provenance.image}`))
    : [];
  return (agree ? `${diffVerdict(result)}\n` : "") + patch + [...postMortems, ...notes].join("");
}

/** Without `debug`, the text of a hang is the output and one line, which callers compare or cut off. */
export function wantsPostMortem({ debug }: Pick<Request, "debug">): boolean {
  return debug !== undefined;
}

function postMortemText({ postMortem }: Transcript, owner = ""): string {
  return postMortem ? `${stopLines(postMortem, `Post-mortem${owner}`).join("\n")}\n` : "";
}
