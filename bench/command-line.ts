import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { execaNode } from "execa";
import { packagePath } from "../src/support/paths.js";

/** With that variable, Node spends 50 ms on certificates before any script starts, and no call here uses the network. */
const env = { NODE_EXTRA_CA_CERTS: undefined };

/** Runs the built command line, and gives its standard output whatever its exit code. */
export async function cli(...args: string[]): Promise<string> {
  const options = { env, nodeOptions: [], reject: false, stripFinalNewline: false, ipc: false } as const;
  return (await execaNode(packagePath("dist", "cli.cjs"), args, options)).stdout;
}

/** Assembles with the host's NASM and the kit, and gives the path of the program. */
export async function nativeNasm(source: string): Promise<string> {
  await promisify(execFile)("nasm", ["-f", "bin", "-I", `${packagePath("probes")}/`, "-o", `${source}.out`, source]);
  return `${source}.out`;
}

/** Never the same twice, in this run or another, so that no cache has seen it. */
export const unique = (
  (count: number) => (): string =>
    String(count++)
)(Date.now());
