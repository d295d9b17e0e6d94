/** What a call on stdio needs to ask of its client. */
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  acceptedContent,
  inputRequired,
  inputResponse,
  type CallToolResult,
  type ClientCapabilities,
  type InputRequiredResult,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { refusal } from "../contract/errors.js";
import { followIntoWorktree } from "../host/worktree.js";
import type { Consent } from "./tool.js";

const PATH_ARGUMENTS = ["suite", "path"];

/**
 * Calls a tool once a person has given any `consent`, with its relative paths taken from the Git worktree in which the
 * client is now. The server stays where it was started, and Claude Code does not announce a move, so the client is asked
 * for its roots at each such call.
 */
export async function withClientInput(
  server: McpServer,
  { mcpReq }: ServerContext,
  { input, consent }: { input: object; consent: Consent | undefined },
  call: (input: object) => Promise<CallToolResult>,
): Promise<CallToolResult | InputRequiredResult> {
  const relative = Object.entries(input).filter(
    ([key, value]) => PATH_ARGUMENTS.includes(key) && typeof value === "string" && !isAbsolute(value),
  );
  const envelope: Record<string, ClientCapabilities | undefined> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
  const inputRequests = {
    ...(relative.length > 0 && capabilities?.roots && { roots: inputRequired.listRoots() }),
    ...(consent && capabilities?.elicitation && { consent: consentForm(consent) }),
  };
  const { inputResponses } = mcpReq;
  if (Object.keys(inputRequests).some((key) => inputResponse(inputResponses, key).kind === "missing")) {
    return inputRequired({ inputRequests });
  }
  if (consent && acceptedContent(inputResponses, "consent")?.agree !== true) throw refusal(consent.otherwise);

  const response = inputResponse(inputResponses, "roots");
  const [root] = response.kind === "roots" ? response.roots : [];
  const here = process.cwd();
  const there = root ? followIntoWorktree(here, fileURLToPath(root.uri)) : here;
  if (there === here) return call(input);
  return call({ ...input, ...Object.fromEntries(relative.map(([key, path]) => [key, resolve(there, path)])) });
}

/** It has a box to tick, since a client that asks nobody may accept an empty form. */
function consentForm({ question }: Consent): ReturnType<typeof inputRequired.elicit> {
  return inputRequired.elicit({
    message: question,
    requestedSchema: {
      type: "object",
      properties: { agree: { type: "boolean", title: "I agree" } },
      required: ["agree"],
    },
  });
}
