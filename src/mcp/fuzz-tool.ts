import * as z from "zod";
import { fuzzRequestSchema, type FuzzReport, type FuzzRequest, type RunControl } from "../contract/fuzz.js";
import { formatFuzz, fuzz } from "../fuzz/index.js";
import { formatFuzzProgress } from "../report/search-progress.js";
import { jsonResult, textResult } from "./results.js";
import type { McpOptions, Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

type Input = ViewArguments & FuzzRequest & { suite?: string; verbose?: boolean };

export function fuzzTool(options: McpOptions): Tool {
  const { images, ...others } = fuzzRequestSchema.shape;
  const suite = z
    .string()
    .min(1)
    .optional()
    .describe("In place of images: a suite's folder, for its reference and its candidate.");

  async function run(request: Omit<Input, keyof ViewArguments | "verbose">, control: RunControl): Promise<FuzzReport> {
    const { fuzzForCaller, servedSeconds } = await import("../fuzz/images.js");
    if (!options.readsHost) return fuzzForCaller(options.oracle, request, control);
    return fuzz(options.oracle, { ...request, seconds: servedSeconds(request), ...control });
  }

  return {
    name: "find_differences",
    title: "Find differences by fuzzing",
    description: "Puts random DOS calls to two systems, and gives each difference as a probe.",
    shape: {
      ...(options.readsHost ? { images: images.optional().describe(images.description ?? ""), suite } : { images }),
      ...others,
      bootFiles: others.bootFiles.describe(
        "Files on C: before DOS starts: 8.3 name to text, { base64 } or { source }.",
      ),
      verbose: z.boolean().optional().describe("Give every finding."),
      maxChars: viewShape.maxChars,
      offset: viewShape.offset,
      json: viewShape.json,
    },
    changesHost: options.readsHost,
    async call({ verbose, ...input }: Input, signal, onStatus) {
      const [view, request] = splitView(input);
      const report = await run(request, { signal, onProgress: (progress) => onStatus?.(formatFuzzProgress(progress)) });
      if (view.json) return jsonResult(report);
      return textResult(fitSections([formatFuzz(report, { verbose, verboseOption: "verbose: true" })], view));
    },
  };
}
