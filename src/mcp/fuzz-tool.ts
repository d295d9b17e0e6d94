import * as z from "zod";
import { fuzzRequestSchema, type FuzzReport, type FuzzRequest } from "../contract/fuzz.js";
import { formatFuzz, fuzz } from "../fuzz/index.js";
import { jsonResult, textResult } from "./results.js";
import type { McpOptions, Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

/** The rest are named. */
const FINDINGS_IN_FULL = 20;

type Input = ViewArguments & FuzzRequest & { suite?: string };

export function fuzzTool(options: McpOptions): Tool {
  const { images, ...others } = fuzzRequestSchema.shape;
  const suite = z
    .string()
    .min(1)
    .optional()
    .describe("Or a suite's folder. What its failing cases show is passed over.");

  async function run(request: Omit<Input, keyof ViewArguments>, signal: AbortSignal): Promise<FuzzReport> {
    const { fuzzForCaller, servedSeconds } = await import("../fuzz/images.js");
    if (!options.readsHost) return fuzzForCaller(options.oracle, request, signal);
    return fuzz(options.oracle, { ...request, seconds: servedSeconds(request), signal });
  }

  return {
    name: "find_differences",
    title: "Find differences by fuzzing",
    description:
      "Puts random DOS calls to a reference and a candidate, and gives each difference once, as a small probe.",
    shape: {
      ...(options.readsHost ? { images: images.optional().describe(images.description ?? ""), suite } : { images }),
      ...others,
      maxChars: viewShape.maxChars,
      offset: viewShape.offset,
      json: viewShape.json,
    },
    runsHostProgram: options.readsHost,
    async call(input: Input, signal) {
      const [view, request] = splitView(input);
      const report = await run(request, signal);
      return view.json ? jsonResult(report) : textResult(fitSections([formatFuzz(report, FINDINGS_IN_FULL)], view));
    },
  };
}
