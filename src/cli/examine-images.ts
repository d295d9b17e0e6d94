import { messageOf } from "../contract/errors.js";
import { DEFAULTS } from "../contract/limits.js";
import type { Oracle } from "../contract/oracle.js";
import { openStore } from "../images/store.js";
import { userDirectories } from "../support/paths.js";

export interface Diagnosis {
  name: string;
  /** What is `missing` leaves the rest working. What is `broken` should work and does not. */
  status: "ok" | "missing" | "broken";
  detail: string;
}

/** Boots each image and asks it its version. Those of a local store are hashed first, and none is passed over. */
export async function examineImages(oracle: Oracle, isLocal: boolean): Promise<Diagnosis[]> {
  const store = isLocal ? openStore(userDirectories()) : undefined;
  const listed = await (store ?? oracle.images).list();
  const findings: Diagnosis[] = [];
  for (const name of new Set([DEFAULTS.image, ...(store?.names() ?? listed.map((image) => image.name))])) {
    try {
      store?.verify(name);
      findings.push({ name: `image ${name}`, ...(await askVersion(oracle, name)) });
    } catch (error) {
      findings.push({ name: `image ${name}`, status: "broken", detail: messageOf(error) });
    }
  }
  if (!listed.some(({ version }) => /DR[ -]DOS.* 6\.0/i.test(version))) {
    const detail = "It cannot be shipped. Bring your own disks: dos-oracle image import drdos6 <disk>...";
    findings.push({ name: "DR DOS 6.0", status: "missing", detail });
  }
  return findings;
}

async function askVersion(oracle: Oracle, image: string): Promise<Omit<Diagnosis, "name">> {
  const { outcome, output, detail } = await oracle.run({ image, commands: ["VER"] });
  if (outcome !== "completed") return { status: "broken", detail: `VER ended as ${outcome}. ${detail}` };
  return { status: "ok", detail: `boots: ${output.trim().split("\n")[0]}` };
}
