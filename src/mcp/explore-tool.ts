import * as z from "zod";
import { MAX_SERVED_EXPLORE_SECONDS, exploreSettingsShape } from "../contract/explore.js";
import type { Oracle } from "../contract/oracle.js";
import { explore, formatExplore } from "../fuzz/index.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

/** Many clients give up on a call after a minute. */
const DEFAULT_SECONDS = 20;

/** For stdio alone: a suite is a folder of this host. */
export function exploreTool(oracle: Oracle): Tool {
  const shape = {
    ...exploreSettingsShape,
    seconds: z.number().positive().max(MAX_SERVED_EXPLORE_SECONDS).optional().describe(`Default ${DEFAULT_SECONDS}.`),
    json: viewShape.json,
  };
  return {
    name: "explore",
    title: "Let the reference write cases",
    description: "Adds recorded cases that reach more of the reference to a suite.",
    shape,
    changesHost: true,
    async call(input: ViewArguments & z.infer<z.ZodObject<typeof shape>>, signal) {
      const [view, options] = splitView(input);
      const { seconds = options.cases === undefined ? DEFAULT_SECONDS : MAX_SERVED_EXPLORE_SECONDS } = options;
      const report = await explore(oracle, { ...options, seconds, signal });
      const text = [formatExplore(report), report.error].filter(Boolean).join("\n\n");
      return view.json ? jsonResult(report) : textResult(fitSections([text], view));
    },
  };
}
