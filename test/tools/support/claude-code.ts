import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { execa, execaNode } from "execa";
import { scratchFolder } from "../../support/scratch.js";

const VERSION = "2.1.358";
const INSTALL = join(tmpdir(), `dos-oracle-claude-code-${VERSION}`);
const CLIENT = join(INSTALL, "node_modules", "@anthropic-ai", "claude-code", "cli-wrapper.cjs");

/** What the model does in one turn: it calls a tool, or stops. */
export type Turn = { name: string; input: object } | "stop";

interface MessagesRequest {
  tools?: unknown[];
  messages: { role: string }[];
}

/** The client is large and not free software, so it is no dependency of the project. */
export async function installClaudeCode(): Promise<void> {
  if (existsSync(CLIENT)) return;
  await execa("npm", ["install", "--prefix", INSTALL, "--ignore-scripts", `@anthropic-ai/claude-code@${VERSION}`]);
}

/**
 * Runs the real client in the current folder, with an empty home and a dummy key, against a model on loopback that takes
 * these turns and then only stops. Gives what the client told the model after each turn.
 */
export async function runClaudeCode(turns: Turn[] = []): Promise<string[]> {
  const told: string[] = [];
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url ?? "")) return void response.writeHead(404).end();
    const { tools = [], messages } = (await json(request)) as MessagesRequest;
    // A request with no tools is the client's own, such as for a title.
    if (tools.length === 0) return stream(response, "stop", "aside");
    told.push(JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)));
    stream(response, turns[told.length - 1] ?? "stop", String(told.length));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = {
    PATH: process.env.PATH,
    HOME: scratchFolder(),
    DOS_ORACLE_HOME: process.env.DOS_ORACLE_HOME,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
  const args = ["-p", "Work.", "--allowedTools", "Bash,EnterWorktree,mcp__dos-oracle"];
  await execaNode(CLIENT, args, { env, extendEnv: false, stdin: "ignore", timeout: 100_000 }).finally(() =>
    server.close(),
  );
  return told.slice(1);
}

function stream(response: ServerResponse, turn: Turn, id: string): void {
  const send = (type: string, data: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta, reason] =
    turn === "stop"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: turn.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage },
  });
  send("content_block_start", { index: 0, content_block: block });
  send("content_block_delta", { index: 0, delta });
  send("content_block_stop", { index: 0 });
  send("message_delta", { delta: { stop_reason: reason }, usage });
  send("message_stop");
  response.end();
}
