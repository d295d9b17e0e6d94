import type { BootFileUse, Transcript } from "../contract/transcript.js";

/** From the least use to the most. */
const USES: BootFileUse[] = ["unread", "not-run", "read", "ran"];

export interface UnusedFiles {
  unused: { path: string; use: BootFileUse }[];
  image: string;
  /** What every boot read, the kernel first. */
  booted: string[];
  /** The other files of the boot disk that any run read. */
  others: string[];
}

/** What a run, or several together, did with the files of the boot disk. */
export type BootUse = Pick<Transcript, "bootFileUse" | "filesRead" | "filesReadByBoot"> & {
  provenance: { image: string };
};

/** What some runs have done with these boot files. */
export class BootFileTally {
  readonly #paths: string[] | undefined;
  readonly #uses = new Map<string, BootFileUse>();
  readonly #read = new Set<string>();
  #boot: Pick<UnusedFiles, "image" | "booted"> | undefined;

  /** Default: all that the runs had. */
  constructor(paths?: string[]) {
    this.#paths = paths;
  }

  add({ bootFileUse = {}, filesRead = [], filesReadByBoot = [], provenance }: BootUse): this {
    for (const path of this.#paths ?? Object.keys(bootFileUse)) {
      const use = bootFileUse[path] ?? "unread";
      if (USES.indexOf(use) >= USES.indexOf(this.#uses.get(path) ?? "unread")) this.#uses.set(path, use);
    }
    for (const path of filesRead) this.#read.add(path);
    // Runs end in any order, and the report must not depend on that.
    const known = this.#boot?.booted;
    const booted = known?.filter((path) => filesReadByBoot.includes(path)) ?? filesReadByBoot;
    this.#boot = { image: provenance.image, booted };
    return this;
  }

  /** All the runs so far as one, which another tally can add. */
  sum(): BootUse | undefined {
    if (!this.#boot) return undefined;
    return {
      bootFileUse: Object.fromEntries(this.#uses),
      filesRead: [...this.#read].sort(),
      filesReadByBoot: this.#boot.booted,
      provenance: { image: this.#boot.image },
    };
  }

  /**
   * Each file must be used by one run of a whole suite. Fewer runs cannot know what the others use, so for them it is
   * enough that the code of one file ran.
   */
  findUnused({ isWhole }: { isWhole: boolean }): UnusedFiles | undefined {
    if (!this.#boot || (!isWhole && [...this.#uses.values()].includes("ran"))) return undefined;
    const unused = [...this.#uses].flatMap(([path, use]) => (use === "ran" || use === "read" ? [] : { path, use }));
    const others = [...this.#read].filter((path) => !this.#uses.has(path)).sort();
    return unused.length > 0 ? { ...this.#boot, unused, others } : undefined;
  }
}
