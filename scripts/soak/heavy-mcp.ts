/** The worst MCP message of each kind. The SDK reads and writes these on the main thread. */
import { FULL_TRACE, WHOLE_DISK, commands, largeFile, times, wrongItems } from "./heavy-request.js";
import type { Expected, HeavyRequest } from "./heavy-request.js";

const LONG_TEXT = 45_000_000;
/** The most that the SDK takes. */
const BATCH = 100;

const message = (method: string, params: object, id: unknown = 1) => ({ jsonrpc: "2.0", id, method, params });
const toolCall = (name: string, input: object) => message("tools/call", { name, arguments: input });

function mcp(name: string, expected: Expected, body: () => object): HeavyRequest {
  return { name: `MCP, ${name}`, expected, path: "/mcp", body };
}

export const HEAVY_MCP_REQUESTS: HeavyRequest[] = [
  mcp("the largest file", [200, "completed"], () => toolCall("run_commands", { ...largeFile(), json: true })),
  mcp("a hard disk, collected whole", [200, "completed"], () => toolCall("run_commands", WHOLE_DISK)),
  mcp("the longest trace", [200, "completed"], () => toolCall("run_probe", FULL_TRACE)),
  mcp("a source of carriage returns", [200, "completed"], () =>
    toolCall("run_probe", { source: `ret${"\r".repeat(100_000)}` }),
  ),
  mcp("100,000 wrong images", [413, "limit"], () => toolCall("compare", { commands, images: wrongItems() })),
  mcp("100,000 wrong areas", [413, "limit"], () =>
    toolCall("find_differences", { images: ["freedos", "freedos"], areas: wrongItems() }),
  ),
  mcp("100,000 wrong icons of a client", [413, "limit"], () =>
    message("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "soak", version: "1", icons: wrongItems() },
    }),
  ),
  mcp("the longest question", [413, "limit"], () =>
    message("prompts/get", { name: "ask_dos", arguments: { question: "\u263a".repeat(LONG_TEXT / 3) } }),
  ),
  mcp("the longest address", [413, "limit"], () =>
    message("resources/read", { uri: `a:${" .".repeat(LONG_TEXT / 2)}` }),
  ),
  mcp("the longest id", [413, "limit"], () => message("ping", {}, "\n".repeat(LONG_TEXT / 2))),
  mcp("a batch of tool lists", [200, "run_commands"], () => times(BATCH, (id) => message("tools/list", {}, id))),
];
