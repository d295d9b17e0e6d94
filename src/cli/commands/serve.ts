import { Option, type Command } from "commander";
import type { Oracle } from "../../contract/oracle.js";
import { numberBetween } from "../suite-flags.js";

const DEFAULT_PORT = 8086;
const MAX_PORT = 65_535;
const DEFAULT_MAX_QUEUE = 256;
const MAX_WORKERS = 1024;
const LOG_LEVELS = ["debug", "info", "error", "silent"];
const STOP_SIGNALS = ["SIGTERM", "SIGINT"] as const;

interface ServeFlags {
  port: number;
  host: string;
  allowHost?: string[];
  workers?: number;
  maxQueue: number;
  image?: string;
  overlay?: string;
  logLevel: string;
}

export function register(program: Command): void {
  withServerDefaults(program.command("serve"))
    .description("answer over HTTP, with MCP at /mcp")
    .option("--port <number>", "the port; 0 takes a free one", numberBetween(0, MAX_PORT), DEFAULT_PORT)
    .option("--host <address>", "the address; any but loopback needs DOS_ORACLE_TOKEN", "127.0.0.1")
    .option("--allow-host <name...>", "names to accept in Host and Origin, beside those of loopback")
    .option("--max-queue <number>", "calls that may wait before the next gets 429", numberBetween(0), DEFAULT_MAX_QUEUE)
    .addOption(new Option("--log-level <level>", "of the log on standard error").choices(LOG_LEVELS).default("info"))
    .action(serve);
}

/** The flags that `serve` and `mcp` share. */
export function withServerDefaults(command: Command): Command {
  return command
    .option("--image <name>", "the image of a request that names none (default: freedos)")
    .option("--overlay <dir|tar>", "files to put on C: in every call, checked for changes each time")
    .option("--workers <number>", "worker threads (default: one per core)", numberBetween(1, MAX_WORKERS));
}

/** Asks the default image, and gives its name. A wrong image or overlay then stops the start, not every call. */
export async function warmUp(oracle: Oracle): Promise<string> {
  return (await oracle.run({ commands: ["VER"] })).provenance.image;
}

async function serve({ workers, maxQueue, overlay, allowHost, ...options }: ServeFlags): Promise<void> {
  const [{ createServedOracle }, { startServer }] = await Promise.all([
    import("../../http/served-oracle.js"),
    import("../../http/server.js"),
  ]);
  const oracle = createServedOracle({ workers, maxQueue, overlay, image: options.image });
  try {
    const image = await warmUp(oracle);
    const token = process.env.DOS_ORACLE_TOKEN;
    const server = await startServer(oracle, { ...options, image, token, allowedHosts: allowHost });
    const stopped = stopSignal();
    process.stdout.write(`Listening on ${server.url}, with MCP at ${server.url}/mcp\n`);
    await stopped;
    await server.close();
  } finally {
    await oracle.close();
  }
}

/** Only the first is caught: a second ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}
