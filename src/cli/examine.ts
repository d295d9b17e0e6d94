import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { describeAssembler } from "../assembler/index.js";
import { messageOf } from "../contract/errors.js";
import { sha256 } from "../support/hash.js";
import { packagePath, userDirectories } from "../support/paths.js";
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
  const oldest = readJson<{ engines: { node: string } }>("package.json").engines.node.replace(">=", "");
  return version.localeCompare(oldest, "en", { numeric: true }) >= 0
    ? { name: "Node.js", status: "ok", detail: version }
    : { name: "Node.js", status: "broken", detail: `${version} is too old. Install ${oldest} or later.` };
}

function firmware(): Diagnosis {
  const { files } = readJson<{ files: Record<string, { sha256: string }> }>("images", "pins.json");
  const faults = FIRMWARE.flatMap((file) => {
    const path = packagePath("images", "staged", file);
    if (!existsSync(path)) return `This package lacks ${file}.`;
    return sha256(readFileSync(path)) === files[file]?.sha256 ? [] : `${path} is damaged.`;
  });
  return faults.length === 0
    ? { name: "firmware", status: "ok", detail: "SeaBIOS and its VGA BIOS" }
    : { name: "firmware", status: "broken", detail: `${faults.join(" ")} ${REINSTALL}` };
}

function readJson<Value>(...path: string[]): Value {
  return JSON.parse(readFileSync(packagePath(...path), "utf8")) as Value;
}

async function assembler(): Promise<Diagnosis> {
  const { kind, detail } = await describeAssembler();
  return { name: "assembler", status: kind === "none" ? "missing" : "ok", detail };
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
