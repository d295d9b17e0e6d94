import { once } from "node:events";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { packagePath } from "../../src/support/paths.js";

const POLL_MS = 50;

export interface Ending {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

export interface Service {
  url: string;
  pid: number;
  stop(signal?: NodeJS.Signals): Promise<Ending>;
}

/** The built `dos-oracle serve` on a free port of loopback. It ends with this process at the latest. */
export async function startServe(flags: string[] = [], token?: string): Promise<Service> {
  const args = [packagePath("dist", "cli.js"), "serve", "--port", "0", ...flags];
  const child = execa(process.execPath, args, {
    env: { DOS_ORACLE_TOKEN: token },
    reject: false,
    forceKillAfterDelay: false,
  });
  const failed = child.then(({ stderr }) => Promise.reject(new Error(`The server ended: ${stderr}`)));
  const [line] = (await Promise.race([once(createInterface(child.stdout), "line"), failed])) as [string];
  const url = /http:[^,]+/.exec(line)?.[0] ?? line;
  return { url, pid: child.pid!, stop: (signal = "SIGTERM") => (child.kill(signal), child) };
}

/** The haproxy on the PATH with the shipped configuration, on loopback. */
export async function startHaproxy(one: Service, two: Service): Promise<Service> {
  const url = `http://127.0.0.1:${await freePort()}`;
  const [DOS_ORACLE_BIND, DOS_ORACLE_1, DOS_ORACLE_2] = [url, one.url, two.url].map((each) => new URL(each).host);
  const child = execa("haproxy", ["-db", "-f", packagePath("deploy", "haproxy.cfg")], {
    env: { DOS_ORACLE_BIND, DOS_ORACLE_1, DOS_ORACLE_2, PATH: `${process.env.PATH}:/usr/sbin` },
    reject: false,
  });
  await untilHealthy(url, child);
  return { url, pid: child.pid!, stop: (signal = "SIGTERM") => (child.kill(signal), child) };
}

export async function untilHealthy(url: string, child: Promise<{ message?: string }>): Promise<void> {
  let ending: string | undefined;
  void child.then(({ message }) => (ending = message ?? "it ended"));
  while (!(await fetch(`${url}/healthz`).catch(() => undefined))?.ok) {
    if (ending !== undefined) throw new Error(`Nothing started at ${url}: ${ending}`);
    await sleep(POLL_MS);
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
