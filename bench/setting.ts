import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BootDisk } from "../src/contract/block.js";
import type { LocalOracle } from "../src/contract/oracle.js";
import type { Request } from "../src/contract/request.js";
import type * as Library from "../src/index.js";
import { openStore } from "../src/images/store.js";
import { packagePath, userDirectories } from "../src/support/paths.js";

/** The built library, as users get it. */
export const library = (await import(pathToFileURL(packagePath("dist", "index.js")).href)) as typeof Library;

export type Program = Required<Pick<Request, "program" | "image">>;

/** What every part of the benchmark works with. */
export interface Setting {
  image: string;
  disk: BootDisk;
  /** The folder with the disks of real programs, if one was given. */
  media?: string;
  /** With the default options: its machines are in worker threads. */
  oracle: LocalOracle;
  hello: Program;
  rename: Program;
  assemble(source: string): Promise<Program>;
  /** Makes a folder with these files, which lasts until the benchmark ends. */
  folder(name: string, files?: [path: string, content: string | Uint8Array][]): string;
}

const HELLO = `org 100h\nmov ah, 9\nmov dx, text\nint 21h\nret\ntext: db "Hello, world", 13, 10, "$"`;

export async function createSetting(image: string, scratch: string, media?: string): Promise<Setting> {
  const disk = openStore(userDirectories()).resolve(image);
  const oracle = await library.createOracle();
  const assemble = async (source: string): Promise<Program> => {
    const { base64 } = await oracle.assemble({ source });
    return { image, program: { name: "PROBE.COM", base64 } };
  };
  const folder: Setting["folder"] = (name, files = []) => {
    mkdirSync(join(scratch, name));
    for (const [path, content] of files) {
      mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
      writeFileSync(join(scratch, name, path), content);
    }
    return join(scratch, name);
  };
  const rename = await assemble(readFileSync(packagePath("probes", "rename.asm"), "utf8"));
  return { image, disk, media, oracle, hello: await assemble(HELLO), rename, assemble, folder };
}
