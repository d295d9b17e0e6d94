import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  type CallToolResult,
  type ClientCapabilities,
  type InputRequiredResult,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { followIntoWorktree } from "../host/worktree.js";

const PATH_ARGUMENTS = ["suite", "path"];

/**
 * Calls a tool with its relative paths taken from the Git worktree in which the client is now. The server stays where it
 * was started, and Claude Code does not announce a move, so the client is asked for its roots at each such call.
 */
export async function withClientsPaths(
  server: McpServer,
  { mcpReq }: ServerContext,
  input: object,
  call: (input: object) => Promise<CallToolResult>,
): Promise<CallToolResult | InputRequiredResult> {
  const relative = Object.entries(input).filter(
    ([key, value]) => PATH_ARGUMENTS.includes(key) && typeof value === "string" && !isAbsolute(value),
  );
  const envelope: Record<string, ClientCapabilities | undefined> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
  if (relative.length === 0 || !capabilities?.roots) return call(input);
  const response = inputResponse(mcpReq.inputResponses, "roots");
  if (response.kind !== "roots") return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  const [root] = response.roots;
  const here = process.cwd();
  const there = root ? followIntoWorktree(here, fileURLToPath(root.uri)) : here;
  if (there === here) return call(input);
  return call({ ...input, ...Object.fromEntries(relative.map(([key, path]) => [key, resolve(there, path)])) });
}
