import { Option, type Command } from "commander";
import { warmUp, withServerDefaults } from "./serve.js";

interface McpFlags {
  image?: string;
  overlay?: string;
  workers?: number;
  server?: string;
}

export function register(program: Command): void {
  withServerDefaults(program.command("mcp"))
    .description("be an MCP server on standard input and output")
    .addOption(new Option("--server <url>", 'pass the questions on to a "dos-oracle serve"').conflicts("workers"))
    .action(mcp);
}

async function mcp({ server, ...flags }: McpFlags): Promise<void> {
  const [{ createOracle }, { serveOnStdio }] = await Promise.all([
    import("../../oracle/create.js"),
    import("../../mcp/stdio.js"),
  ]);
  const options = { ...flags, confineOverlay: true };
  const oracle = await (server === undefined ? createOracle(options) : createOracle({ ...options, server }));
  try {
    await serveOnStdio({ oracle, image: await warmUp(oracle) });
  } finally {
    await oracle.close();
  }
}
