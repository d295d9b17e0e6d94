import { McpServer, type CallToolResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import { OracleError } from "../contract/errors.js";
import { readPackageJson } from "../support/package-json.js";
import { sdkSchema } from "./arguments.js";
import { withClientInput } from "./client-input.js";
import { INSTRUCTIONS, SUITE_INSTRUCTIONS, methodPrompt } from "./guidance.js";
import { listedSchema } from "./listing.js";
import { withProgress } from "./progress.js";
import { registerResources } from "./resources.js";
import { errorResult } from "./results.js";
import { createTools } from "./tools.js";
import type { McpOptions, Report, Tool } from "./tool.js";

const ANNOTATIONS = {
  /** A call gets a clean machine with no network, and nothing of it outlives the call. */
  inMachine: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  onHost: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
};
const FIXED = { listChanged: false };

const methodArguments = z.object({
  question: z.string().optional().describe("What you want to know about DOS."),
});

/** Takes the place of a tool's own `call`. */
export type CallTool = (tool: Tool, input: object, signal: AbortSignal, report: Report) => Promise<CallToolResult>;

/** The SDK wants a server for each connection, and over HTTP for each request: all of them share one oracle. */
export function createServerFactory(options: McpOptions): (callTool?: CallTool) => McpServer {
  const identity = { name: "dos-oracle", version: readPackageJson().version };
  const instructions = options.readsHost ? `${INSTRUCTIONS} ${SUITE_INSTRUCTIONS}` : INSTRUCTIONS;
  const tools = createTools(options).map((tool) => ({
    ...tool,
    inputSchema: sdkSchema(tool.shape, listedSchema(tool)),
  }));
  return (callTool = (tool, ...args) => tool.call(...args)) => {
    const capabilities = { tools: FIXED, resources: FIXED, prompts: FIXED };
    const server = new McpServer(identity, { instructions, capabilities });
    for (const tool of tools) {
      const { name, title, description, inputSchema, changesHost } = tool;
      const annotations = changesHost ? ANNOTATIONS.onHost : ANNOTATIONS.inMachine;
      server.registerTool(name, { title, description, inputSchema, annotations }, (input, context) => {
        const call = (given: object): Promise<CallToolResult> =>
          withProgress(context, (report) => callTool(tool, given, context.mcpReq.signal, report));
        const result = options.readsHost
          ? withClientInput(server, context, { input: input as object, consent: tool.consent?.(input as object) }, call)
          : call(input as object);
        return result.catch((thrown): CallToolResult => errorResult(OracleError.from(thrown)));
      });
    }
    registerResources(server, tools);
    registerPrompt(server);
    return server;
  };
}

function registerPrompt(server: McpServer): void {
  server.registerPrompt(
    "ask_dos",
    {
      title: "Ask DOS",
      description: "The method for settling what DOS does: one question a probe, with controls, at the right layer.",
      argsSchema: methodArguments,
    },
    ({ question }) => ({ messages: [{ role: "user", content: { type: "text", text: methodPrompt(question) } }] }),
  );
}
