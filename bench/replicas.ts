/** Times `fuzz`, `explore` and `check` on this host, on one replica, and on two behind HAProxy. All must give one report. */
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { execaNode } from "execa";
import { startHaproxy, startServe, type Service } from "../scripts/soak/processes.js";
import { createOracle } from "../src/oracle/create.js";
import { packagePath } from "../src/support/paths.js";
import { plantBugs } from "../test/fuzz/planted.js";
import { expectEqual, figure } from "./measure.js";

const { values } = parseArgs({
  options: {
    image: { type: "string", default: "freedos" },
    cases: { type: "string", default: "2000" },
    workers: { type: "string", default: "1" },
    area: { type: "string", default: "handles,directories,fcbs,memory" },
  },
});
/** An exploration does much more for each case than a campaign. */
const EXPLORED_SHARE = 0.1;
const CLI = packagePath("dist", "cli.js");

const folder = mkdtempSync(join(tmpdir(), "dos-oracle-replicas-"));
const services: Service[] = [];
try {
  const oracle = await createOracle({ workers: 1 });
  const planted = await plantBugs(oracle, join(folder, "planted"), values.image, ["nothing"]).finally(oracle.close);
  const search = (cases: number): string[] => ["--seed", "1", "--cases", String(cases), "--area", values.area];
  const works = {
    fuzz: search(Number(values.cases)),
    explore: search(Math.ceil(EXPLORED_SHARE * Number(values.cases))),
    check: [],
  };
  const places = {
    "this host": async () => undefined,
    "one replica": startReplica,
    "two behind HAProxy": async () => track(await startHaproxy(await startReplica(), await startReplica())),
  };
  const reports = new Map<string, string>();
  console.log(`On ${values.image}, with ${values.workers} worker a replica, from a cold start, in seconds:\n`);
  console.log(`| where | ${Object.keys(works).join(" | ")} |\n|---|---|---|---|`);
  for (const [place, start] of Object.entries(places)) {
    const cwd = mkdtempSync(join(folder, "place-"));
    cpSync(planted, join(cwd, "suite"), { recursive: true });
    const server = await start();
    const seconds: string[] = [];
    for (const [command, flags] of Object.entries(works)) {
      const args = [command, "suite", "--json", ...flags, ...(server ? ["--server", server.url] : [])];
      const began = performance.now();
      const { stdout } = await execaNode(CLI, args, { cwd });
      seconds.push(figure((performance.now() - began) / 1000));
      expectEqual(`The report of ${command} on ${place}`, stdout, reports.get(command) ?? stdout);
      reports.set(command, stdout);
    }
    console.log(`| ${place} | ${seconds.join(" | ")} |`);
    await stopAll();
  }
} finally {
  await stopAll();
  rmSync(folder, { recursive: true });
}

async function startReplica(): Promise<Service> {
  return track(await startServe(["--workers", values.workers, "--image", values.image, "--log-level", "error"]));
}

function track(service: Service): Service {
  services.push(service);
  return service;
}

function stopAll(): Promise<unknown> {
  return Promise.all(services.splice(0).map((service) => service.stop()));
}
