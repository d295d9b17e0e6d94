import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client2025 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio2025 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http2025 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { packagePath } from "../../src/support/paths.js";

const IDENTITY = { name: "test", version: "1" };

type ListRoots = () => { roots: { uri: string }[] };
/** What the client's user answers to a form. */
export type Person = () => { action: "accept" | "decline"; content?: Record<string, boolean> };
type RequestOptions = { signal?: AbortSignal; onprogress(progress: { message?: string }): void };

const capabilitiesOf = (roots?: ListRoots, person?: Person) => ({
  capabilities: { ...(roots && { roots: {} }), ...(person && { elicitation: {} }) },
});

export type Target = URL | { command: string; args: string[]; env: Record<string, string>; cwd?: string };
export type Result = CallToolResult & { text: string; progress: (string | undefined)[] };

export interface Connection {
  sdk: Client | Client2025;
  /** What the transport could not read, such as a line on standard output that is not protocol. */
  errors: Error[];
  call(name: string, input?: object, signal?: AbortSignal): Promise<Result>;
  close(): Promise<void>;
}

export function overStdio(...flags: string[]): Exclude<Target, URL> {
  const env = { DOS_ORACLE_HOME: process.env.DOS_ORACLE_HOME ?? "" };
  return { command: process.execPath, args: [packagePath("dist", "cli.js"), "mcp", ...flags], env };
}

export function overHttp(url: string): Target {
  return new URL("/mcp", url);
}

/** The SDK's own clients: version 2 held to the current protocol, and version 1, which knows only those of 2025. */
export const CLIENTS = {
  async current(target: Target, roots?: ListRoots, person?: Person): Promise<Connection> {
    const sdk = new Client(IDENTITY, {
      versionNegotiation: { mode: { pin: "2026-07-28" } },
      ...capabilitiesOf(roots, person),
    });
    if (roots) sdk.setRequestHandler("roots/list", roots);
    if (person) sdk.setRequestHandler("elicitation/create", person);
    await sdk.connect(
      target instanceof URL ? new StreamableHTTPClientTransport(target) : new StdioClientTransport(target),
    );
    return connection(sdk, (params, options) => sdk.callTool(params, options));
  },
  async 2025(target: Target, roots?: ListRoots, person?: Person): Promise<Connection> {
    const sdk = new Client2025(IDENTITY, capabilitiesOf(roots, person));
    if (roots) sdk.setRequestHandler(ListRootsRequestSchema, roots);
    if (person) sdk.setRequestHandler(ElicitRequestSchema, person);
    await sdk.connect(target instanceof URL ? new Http2025(target) : new Stdio2025(target));
    return connection(sdk, (params, options) => sdk.callTool(params, undefined, options));
  },
};

function connection(
  sdk: Connection["sdk"],
  callTool: (params: { name: string; arguments: Record<string, unknown> }, options: RequestOptions) => Promise<unknown>,
): Connection {
  const errors: Error[] = [];
  sdk.onerror = (error) => errors.push(error);
  return {
    sdk,
    errors,
    async call(name, input = {}, signal) {
      const progress: Result["progress"] = [];
      const options: RequestOptions = { signal, onprogress: ({ message }) => void progress.push(message) };
      const result = (await callTool({ name, arguments: { ...input } }, options)) as CallToolResult;
      return {
        ...result,
        progress,
        text: result.content.map((part) => (part.type === "text" ? part.text : "")).join(""),
      };
    },
    close: () => sdk.close(),
  };
}
