import { acceptCaseTool } from "./accept-tool.js";
import { buildSuiteTool } from "./build-tool.js";
import { checkSuiteTool } from "./check-tool.js";
import { coverageTool } from "./coverage-tool.js";
import { exploreTool } from "./explore-tool.js";
import { fuzzTool } from "./fuzz-tool.js";
import { gateTool } from "./gate-tool.js";
import { questionTools } from "./question-tools.js";
import { recordSuiteTool } from "./record-tool.js";
import { imagesResult } from "./results.js";
import type { McpOptions, Tool } from "./tool.js";
import { upgradeSuiteTool } from "./upgrade-tool.js";
import { whyTool } from "./why-tool.js";

export function createTools(options: McpOptions): Tool[] {
  return [
    ...questionTools(options),
    {
      name: "list_images",
      title: "List the DOS images",
      description: "Lists each DOS image that can be asked, with its version, free memory, drivers and utilities.",
      shape: {},
      call: async () => imagesResult(await options.oracle.images.list(), options.image),
    },
    fuzzTool(options),
    ...(options.readsHost
      ? [
          buildSuiteTool,
          recordSuiteTool(options.oracle),
          checkSuiteTool(options.oracle),
          gateTool(options.oracle),
          coverageTool(options.oracle),
          exploreTool(options.oracle),
          whyTool(options.oracle),
          acceptCaseTool(options.oracle),
          upgradeSuiteTool,
        ]
      : []),
  ];
}
