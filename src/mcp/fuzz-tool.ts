import * as z from "zod";
import { fuzzRequestSchema, type FuzzReport, type FuzzRequest } from "../contract/fuzz.js";
import { formatFuzz, fuzz } from "../fuzz/index.js";
import { jsonResult, textResult } from "./results.js";
import type { McpOptions, Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

type Input = ViewArguments & FuzzRequest & { suite?: string; verbose?: boolean };

export function fuzzTool(options: McpOptions): Tool {
  const { images, ...others } = fuzzRequestSchema.shape;
  const suite = z.string().min(1).optional().describe("Or a suite's folder.");

  async function run(request: Omit<Input, keyof ViewArguments | "verbose">, signal: AbortSignal): Promise<FuzzReport> {
    const { fuzzForCaller, servedSeconds } = await import("../fuzz/images.js");
    if (!options.readsHost) return fuzzForCaller(options.oracle, request, signal);
    return fuzz(options.oracle, { ...request, seconds: servedSeconds(request), signal });
  }

  return {
    name: "find_differences",
    title: "Find differences by fuzzing",
    description: "Puts random DOS calls to two systems, and gives each difference as a probe.",
    shape: {
      ...(options.readsHost ? { images: images.optional().describe(images.description ?? ""), suite } : { images }),
      ...others,
      verbose: z.boolean().optional().describe("Give every finding."),
      maxChars: viewShape.maxChars,
      offset: viewShape.offset,
      json: viewShape.json,
    },
    changesHost: options.readsHost,
    async call({ verbose, ...input }: Input, signal) {
      const [view, request] = splitView(input);
      const report = await run(request, signal);
      if (view.json) return jsonResult(report);
      return textResult(fitSections([formatFuzz(report, { verbose, verboseOption: "verbose: true" })], view));
    },
  };
}
