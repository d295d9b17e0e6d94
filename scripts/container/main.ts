/** Builds the Dockerfile with buildah, which needs no daemon, and asks the container over HTTP. */
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { messageOf } from "../../src/contract/errors.js";
import { createOracle } from "../../src/oracle/create.js";
import { packagePath } from "../../src/support/paths.js";
import { freePort, untilHealthy } from "../soak/processes.js";
import { bootstrap, commitBases } from "./bases.js";

const IMAGE = "dos-oracle";
const PROBE = { source: '%include "probe.inc"\nsay "from the container"' };

interface Inspection {
  OCIv1: { config: { Entrypoint: string[]; Cmd: string[] } };
}

const folder = mkdtempSync(join(tmpdir(), "dos-oracle-container-"));
const storage = join(folder, "storage.conf");
const buildah = execa({ env: { CONTAINERS_STORAGE_CONF: storage, BUILDAH_ISOLATION: "chroot" } });

try {
  if (process.getuid?.() !== 0) throw new Error("debootstrap needs root. Run this command as root.");
  // A store of its own leaves the machine's images alone, and vfs works on any file system.
  writeFileSync(storage, `[storage]\ndriver = "vfs"\ngraphroot = "${folder}/images"\nrunroot = "${folder}/run"\n`);
  await build();
  await ask();
} catch (error) {
  console.error(`FAIL  ${messageOf(error)}`);
  process.exitCode = 1;
} finally {
  // A debootstrap that was interrupted leaves file systems of this machine mounted in the folder.
  await execa`rm -rf --one-file-system ${folder}`;
}

async function build(): Promise<void> {
  const [first = "", second = ""] = readFileSync(packagePath("Dockerfile"), "utf8").match(/(?<=^FROM )\S+/gm) ?? [];
  console.log(`Making ${first} and ${second} with debootstrap`);
  const root = join(folder, "base");
  await bootstrap(root);
  await commitBases(buildah, root, [first, second]);
  const shown = buildah({ stdout: "inherit", stderr: "inherit" });
  await shown`buildah build --isolation chroot --pull-never --format docker --tag ${IMAGE} ${packagePath()}`;
}

/** Under chroot the container has this machine's network, so it is told to listen on loopback. */
async function ask(): Promise<void> {
  const { config } = (JSON.parse((await buildah`buildah inspect --type image ${IMAGE}`).stdout) as Inspection).OCIv1;
  const { stdout: container } = await buildah`buildah from --pull-never ${IMAGE}`;
  const [port, token] = [await freePort(), randomUUID()];
  const start = [...config.Entrypoint, ...config.Cmd, "--host", "127.0.0.1", "--port", String(port)];
  const inBackground = buildah({ reject: false });
  const server = inBackground`buildah run --env DOS_ORACLE_TOKEN=${token} ${container} -- ${start}`;
  const url = `http://127.0.0.1:${port}`;
  const oracle = await createOracle({ server: url, token });
  try {
    await untilHealthy(url, server);
    assert.equal((await fetch(`${url}/v1/images`)).status, 401);
    console.log("ok    the container is healthy, and refuses a call without the token");
    assert.equal((await oracle.run(PROBE)).output, "from the container\n");
    console.log("ok    it assembles a probe, and runs it on FreeDOS");
  } finally {
    await oracle.close();
    server.kill();
    await server;
  }
}
