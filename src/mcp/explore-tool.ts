import * as z from "zod";
import { MAX_SERVED_EXPLORE_SECONDS, exploreSettingsShape } from "../contract/explore.js";
import type { Oracle } from "../contract/oracle.js";
import { explore, formatExplore } from "../fuzz/index.js";
import { formatExploreProgress } from "../report/search-progress.js";
import { suiteArgument } from "./arguments.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { viewShape } from "./view.js";

/** Many clients give up on a call after a minute. */
const DEFAULT_SECONDS = 20;

/** For stdio alone: a suite is a folder of this host. */
export function exploreTool(oracle: Oracle): Tool {
  const shape = {
    ...exploreSettingsShape,
    suite: suiteArgument,
    seconds: z
      .number()
      .positive()
      .max(MAX_SERVED_EXPLORE_SECONDS)
      .optional()
      .describe(`Stop after this long. Default ${DEFAULT_SECONDS}.`),
    json: viewShape.json,
  };
  return {
    name: "explore",
    title: "Let the reference write cases",
    description:
      "Generates probes that reach code of the reference DOS that a suite does not, and adds them with their recorded " +
      "answers to the suite's folder explored/. It needs no candidate.",
    shape,
    changesHost: true,
    async call(input: z.infer<z.ZodObject<typeof shape>>, signal, onStatus) {
      const { json, ...options } = input;
      const { seconds = options.cases === undefined ? DEFAULT_SECONDS : MAX_SERVED_EXPLORE_SECONDS } = options;
      const report = await explore(oracle, {
        ...options,
        seconds,
        signal,
        onProgress: (progress) => onStatus?.(formatExploreProgress(progress)),
      });
      // It is not cut: a second call, to read on, would explore again.
      const text = [formatExplore(report), report.error].filter(Boolean).join("\n\n");
      return { ...(json ? jsonResult(report) : textResult(text)), isError: report.error !== undefined };
    },
  };
}
