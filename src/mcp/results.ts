import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Diagnostic, OracleError } from "../contract/errors.js";
import type { Request } from "../contract/request.js";
import type { DiffResult, ImageInfo, Transcript } from "../contract/transcript.js";
import { diffVerdict } from "../report/patch.js";
import { diagnosticLine } from "../report/diagnostic-line.js";
import { imageRows } from "../report/image-rows.js";
import { bootSection, headline, ownSections, sectionsOf, titled } from "./report.js";
import { fitSections, type View } from "./view.js";

/** What a result is worded from, beside the answer. */
export interface ResultContext {
  request: Request;
  view: View;
  /** These come from the assembler. */
  warnings: Diagnostic[];
}

// Results are text alone: a client that finds structured content may show the model that instead, or both.

export function transcriptResult(transcript: Transcript, context: ResultContext): CallToolResult {
  const { request, view, warnings } = context;
  if (view.json) return jsonResult(transcript);
  const sections = [
    warningsSection(warnings),
    bootSection(transcript, request),
    ...sectionsOf(transcript, request, view.base64),
    ...ownSections(transcript),
  ];
  return withPictures(headline(transcript) + fitSections(sections, view), [transcript]);
}

export function diffResult(result: DiffResult, context: ResultContext): CallToolResult {
  const { request, view, warnings } = context;
  if (view.json) return jsonResult(result);
  const { agree, patch, transcripts } = result;
  const [first] = transcripts;
  const sections = [
    warningsSection(warnings),
    patch && titled("differences", patch),
    ...transcripts.map((transcript) => bootSection(transcript, request, ownerOf(transcript))),
    ...(agree && first ? sectionsOf(first, request, view.base64, ownerOf(first)) : []),
    ...transcripts.flatMap((transcript) => ownSections(transcript, ownerOf(transcript))),
  ];
  const head = `${diffVerdict(result)}\n${transcripts.map(headline).join("")}`;
  return withPictures(head + fitSections(sections, view), transcripts);
}

export function imagesResult(images: ImageInfo[], defaultImage: string): CallToolResult {
  const lines = images.flatMap((image) => [
    `${image.name}${image.name === defaultImage ? " (default)" : ""}: ${image.version}`,
    ...imageRows(image).map(([label, text]) => `  ${label}: ${text}`),
  ]);
  return textResult(lines.join("\n"));
}

export function errorResult({ code, message, diagnostics = [] }: OracleError): CallToolResult {
  return { ...textResult([`${code}: ${message}`, ...diagnostics.map(diagnosticLine)].join("\n")), isError: true };
}

function ownerOf({ provenance }: Transcript): string {
  return ` of ${provenance.image}`;
}

function warningsSection(warnings: Diagnostic[]): string {
  return warnings.length ? titled("assembler", warnings.map(diagnosticLine).join("\n")) : "";
}

export function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

export function jsonResult(value: object): CallToolResult {
  return { ...textResult(JSON.stringify(value)), structuredContent: value };
}

function withPictures(text: string, transcripts: Transcript[]): CallToolResult {
  const image = (png?: { base64: string }): CallToolResult["content"] =>
    png ? [{ type: "image", mimeType: "image/png", data: png.base64 }] : [];
  const pictures = transcripts.flatMap((transcript) => [
    ...(transcript.checkpoints ?? []).flatMap(({ name, screenshot }) =>
      screenshot ? [...textResult(`checkpoint ${name}${ownerOf(transcript)}:`).content, ...image(screenshot)] : [],
    ),
    ...image(transcript.screenshot),
  ]);
  return { content: [{ type: "text", text }, ...pictures] };
}
