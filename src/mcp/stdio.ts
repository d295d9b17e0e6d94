import { Console } from "node:console";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { LIMITS } from "../contract/limits.js";
import type { Oracle } from "../contract/oracle.js";
import { createServerFactory } from "./server.js";

/** Serves one client on standard input and output, until it leaves. Calls still in flight are then cancelled. */
export async function serveOnStdio(options: { oracle: Oracle; image: string }): Promise<void> {
  // Standard output is the protocol's: a stray console.log in any library would break it.
  globalThis.console = new Console(process.stderr);
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LIMITS.bodyBytes });
  const createServer = createServerFactory({ ...options, readsHost: true });
  serveStdio(() => createServer(), {
    transport,
    onerror: ({ message }) => console.error(`dos-oracle: ${message}`),
  });
  await new Promise<void>((resolve) => {
    const closeServer = transport.onclose;
    transport.onclose = () => {
      closeServer?.();
      resolve();
    };
  });
}
