import { afterAll, expect } from "vitest";
import { makesAnswerWrong } from "../../src/contract/caveats.js";
import type { Request } from "../../src/contract/request.js";
import type { Transcript } from "../../src/contract/transcript.js";
import { readFloppy } from "../../src/images/floppies/floppy.js";
import { createOracle } from "../../src/oracle/create.js";
import { openDisks } from "../support/open-disks.js";
import type { SetName } from "./find.js";
import { filesOf } from "./sets.js";

const IMAGES = {
  drdos6: ["drdos6"],
  "drdos6-1992": ["drdos6", "drdos6-update"],
  msdos622: ["msdos622"],
} satisfies Record<string, SetName[]>;
const TIME_LIMIT_MS = 120_000;

export type Image = keyof typeof IMAGES;
export type Files = Transcript["files"];

/** The CONFIG.SYS with which each system gives programs extended memory. */
export function withXms(image: Image): string {
  const driver = image === "msdos622" ? "C:\\DOS\\HIMEM.SYS /TESTMEM:OFF\nDOS=HIGH" : "C:\\DRDOS\\HIDOS.SYS /BDOS=FFFF";
  return `DEVICE=${driver}\nFILES=30\n`;
}

/** The same for expanded memory and upper memory, from the system's own EMM386. */
export function withEms(image: Image): string {
  if (image === "msdos622") return `${withXms(image)}DEVICE=C:\\DOS\\EMM386.EXE RAM\nDOS=UMB\n`;
  return "DEVICE=C:\\DRDOS\\EMM386.SYS /BDOS=FFFF\nHIDOS=ON\nFILES=30\n";
}

/** All the files of a product's disks, below `folder`. */
export async function filesOnDisks(name: SetName, folder = ""): Promise<Files> {
  const files: Files = {};
  for (const { source, label, close } of (await Promise.all(filesOf(name).map((file) => openDisks(file)))).flat()) {
    for (const { path, bytes } of readFloppy(source, label)!.files)
      files[folder + path] = { base64: bytes.toString("base64") };
    close();
  }
  return files;
}

export function textOf({ files }: Transcript, path: string): string | undefined {
  return files[path] && Buffer.from(files[path].base64, "base64").toString("latin1");
}

/** An oracle that imports each system when it is first asked for. */
export async function softwareOracle() {
  const oracle = await createOracle({ workers: 0 });
  afterAll(() => oracle.close());
  const imported = new Set<Image>();

  async function run(image: Image, request: Request): Promise<Transcript> {
    if (!imported.has(image)) await oracle.images.import(image, IMAGES[image].flatMap(filesOf), { force: true });
    imported.add(image);
    return oracle.run({ image, timeLimitMs: TIME_LIMIT_MS, ...request });
  }

  /** The run must complete. It must also have no post-mortem and no wrong caveat, but the test goes on if it has. */
  async function job(image: Image, request: Request): Promise<Transcript> {
    const transcript = await run(image, request);
    expect(transcript.outcome, transcript.detail).toBe("completed");
    expect.soft(transcript.caveats.filter(makesAnswerWrong)).toEqual([]);
    expect.soft(transcript.postMortem?.reason, "the post-mortem").toBeUndefined();
    return transcript;
  }
  return { run, job };
}
