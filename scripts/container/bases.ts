/** Stand-ins for the Dockerfile's base images, for a machine that reaches no registry of containers. */
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa, type ExecaMethod } from "execa";

/** What the build takes from Node's own image, beside Node. */
const PACKAGES = ["ca-certificates", "xz-utils"];
const NPM = "lib/node_modules/npm";
const CERTIFICATES = "/usr/local/share/build-certificates.pem";

/** Makes a minimal Debian of this machine's release, from its mirror, with the Node and the npm that run here. */
export async function bootstrap(root: string): Promise<void> {
  const release = /^VERSION_CODENAME=(\w+)/m.exec(readFileSync("/etc/os-release", "utf8"))?.[1] ?? "";
  const { stdout: mirrors } = await execa({
    lines: true,
  })`apt-get indextargets --format $(REPO_URI) ${`Codename: ${release}`} ${"Origin: Debian"}`;
  if (!mirrors[0]) throw new Error(`apt knows no mirror of Debian "${release}". Run "apt-get update" on a Debian.`);
  await execa`debootstrap --variant=minbase --include=${PACKAGES.join(",")} ${release} ${root} ${mirrors[0]}`;
  const local = join(root, "usr/local");
  cpSync(process.execPath, join(local, "bin/node"));
  cpSync(join(process.execPath, "../..", NPM), join(local, NPM), { recursive: true, verbatimSymlinks: true });
  symlinkSync(`../${NPM}/bin/npm-cli.js`, join(local, "bin/npm"));
}

/** Gives `root` the names of the two stages' bases. Only the build's base learns how this machine reaches npm. */
export async function commitBases(buildah: ExecaMethod, root: string, [build, run]: [string, string]): Promise<void> {
  const container = String((await buildah`buildah from scratch`).stdout);
  await buildah`buildah add ${container} ${root} /`;
  await buildah`buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin ${container}`;
  await buildah`buildah commit ${container} ${run}`;
  const { stdout: registry } = await execa`npm config get registry`;
  await buildah`buildah config --env npm_config_registry=${registry} ${container}`;
  const { stdout: cafile } = await execa`npm config get cafile`;
  const certificates = cafile === "null" ? process.env.NODE_EXTRA_CA_CERTS : cafile;
  if (certificates) {
    await buildah`buildah copy ${container} ${certificates} ${CERTIFICATES}`;
    await buildah`buildah config --env NODE_EXTRA_CA_CERTS=${CERTIFICATES} ${container}`;
  }
  await buildah`buildah commit --rm ${container} ${build}`;
}
