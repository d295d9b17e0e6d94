import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { createAssembler } from "../assembler/index.js";
import { messageOf, OracleError } from "../contract/errors.js";
import { sha256 } from "../support/hash.js";
import { packagePath, userDirectories } from "../support/paths.js";
import { readPackageJson } from "../support/package-json.js";
import { examineImages, type Diagnosis } from "./examine-images.js";
import { withOracle } from "./with-oracle.js";

const FIRMWARE = ["seabios.bin", "vgabios.bin"];
const REINSTALL = 'Reinstall dos-oracle, or in a checkout run "npm run build".';

/** Tries each part for real: every image is booted and asked its version. */
export async function examine(server: string | undefined): Promise<Diagnosis[]> {
  const local =
    server === undefined ? [examineNode(process.versions.node), firmware(), await assembler(), ...folders()] : [];
  try {
    return [...local, ...(await withOracle({ server }, (oracle) => examineImages(oracle, server === undefined)))];
  } catch (error) {
    return [...local, { name: server === undefined ? "images" : "server", status: "broken", detail: messageOf(error) }];
  }
}

export function examineNode(version: string): Diagnosis {
  const oldest = readPackageJson().engines.node.replace(">=", "");
  return version.localeCompare(oldest, "en", { numeric: true }) >= 0
    ? { name: "Node.js", status: "ok", detail: version }
    : { name: "Node.js", status: "broken", detail: `${version} is too old. Install ${oldest} or later.` };
}

function firmware(): Diagnosis {
  const pins = readFileSync(packagePath("images", "pins.json"), "utf8");
  const { files } = JSON.parse(pins) as { files: Record<string, { sha256: string }> };
  const faults = FIRMWARE.flatMap((file) => {
    const path = packagePath("images", "staged", file);
    if (!existsSync(path)) return `This package lacks ${file}.`;
    return sha256(readFileSync(path)) === files[file]?.sha256 ? [] : `${path} is damaged.`;
  });
  return faults.length === 0
    ? { name: "firmware", status: "ok", detail: "SeaBIOS and its VGA BIOS" }
    : { name: "firmware", status: "broken", detail: `${faults.join(" ")} ${REINSTALL}` };
}

async function assembler(): Promise<Diagnosis> {
  try {
    return { name: "assembler", status: "ok", detail: (await createAssembler().assemble("ret")).assembler };
  } catch (error) {
    const isMissing = error instanceof OracleError && error.code === "no-assembler";
    return { name: "assembler", status: isMissing ? "missing" : "broken", detail: messageOf(error) };
  }
}

function folders(): Diagnosis[] {
  const { store, cache } = userDirectories();
  const finding = (name: string, path: string, loss: string): Diagnosis =>
    canWrite(path)
      ? { name, status: "ok", detail: path }
      : {
          name,
          status: "missing",
          detail: `${path} is not writable, so ${loss}. Set DOS_ORACLE_HOME to a folder that is.`,
        };
  return [finding("store", store, "no image can be imported"), finding("cache", cache, "each command boots DOS anew")];
}

/** Whether the folder is writable, or could be made. */
function canWrite(path: string): boolean {
  if (!existsSync(path) && dirname(path) !== path) return canWrite(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
