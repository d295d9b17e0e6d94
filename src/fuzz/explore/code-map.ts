import { MARK_ENTRY, type Marks } from "../../contract/marks.js";
import type { Request } from "../../contract/request.js";
import type { ForcedJump } from "../../contract/jumps.js";
import { reachedCodeOf, type ReachedCode } from "../../observe/coverage/places.js";
import { HAS_RUN } from "../../observe/coverage/reached.js";
import { SURVEY } from "../../suite/coverage-boots.js";
import { marked } from "../../suite/marked.js";
import { sha256OfJson } from "../../support/hash.js";
import type { Feature } from "../core/cover.js";
import { askMarked, type Reference } from "../targets/reference.js";

const OFFSETS = 2 ** 20;
/** For each instruction: one for each distance at which a branch may go on, and one for having run. */
const WAYS = 32;
const RAN = MARK_ENTRY.FAR + 1;
/** The keys of a request that change what DOS does as it boots. */
const OF_BOOT = ["configSys", "addConfigSys", "bootFiles", "drives"];

/** Numbers the reference's instructions and the ways of its branches, by their files and offsets. */
export class CodeMap {
  readonly ofPlainBoot: ReadonlySet<number>;
  readonly #boots = new Map<string, Promise<number[]>>();

  private constructor(
    private readonly reference: Reference,
    readonly reached: ReachedCode,
    boot: Marks,
  ) {
    this.ofPlainBoot = new Set(this.featuresOf(boot));
  }

  static async open(reference: Reference): Promise<CodeMap> {
    const { oracle, image, call } = reference;
    const ask = (each: typeof call) => oracle.run({ ...SURVEY, image }, each);
    const { marks } = await marked({ from: "boot", withFiles: true }, call, ask);
    return new CodeMap(reference, reachedCodeOf(marks), marks);
  }

  featuresOf(marks: Marks): number[] {
    const features = new Set<number>();
    this.reached.forEach(marks, (file, offset, bits) => {
      const first = (file * OFFSETS + offset) * WAYS;
      features.add(first + RAN);
      for (let left = bits & (HAS_RUN - 1); left !== 0; left &= left - 1)
        features.add(first + 31 - Math.clz32(left & -left));
    });
    return [...features];
  }

  /** Whether it is one way of a jump that can be forced. */
  isWay(feature: Feature): feature is number {
    return typeof feature === "number" && !isInstruction(feature) && this.#lengthOfJump(feature) > 0;
  }

  /** Gives, for each such way of a run's jumps, what would keep that run from going it. */
  jumpsAgainst(marks: Marks): (way: number) => ForcedJump | undefined {
    const places: number[] = [];
    const addresses: number[] = [];
    this.reached.forEach(marks, (file, offset, bits, address) => {
      if ((bits & (HAS_RUN - 1)) === 0) return;
      places.push(file * OFFSETS + offset);
      addresses.push(address);
    });
    return (way) => {
      const address = addresses[places.indexOf(Math.floor(way / WAYS))];
      if (address === undefined) return undefined;
      return { address, way: way % WAYS === this.#lengthOfJump(way) ? "taken" : "not taken" };
    };
  }

  #lengthOfJump(feature: number): number {
    const place = Math.floor(feature / WAYS);
    return this.reached.jumpLengthAt(Math.floor(place / OFFSETS), place % OFFSETS);
  }

  /** Gives what a boot with this request's settings reaches beyond a plain one. Each is run once. */
  async featuresOfBoot(request: Request = {}): Promise<number[]> {
    const keys = Object.fromEntries(Object.entries(request).filter(([key]) => OF_BOOT.includes(key)));
    if (Object.keys(keys).length === 0) return [];
    const hash = sha256OfJson(keys);
    if (!this.#boots.has(hash)) this.#boots.set(hash, this.#boot(keys));
    return this.#boots.get(hash)!;
  }

  async #boot(keys: Request): Promise<number[]> {
    const { marks } = await askMarked(this.reference, { ...SURVEY, ...keys }, "boot");
    return this.featuresOf(marks).filter((feature) => !this.ofPlainBoot.has(feature));
  }
}

/** The feature of a case whose answer depends on that way. */
export function noticingOf(way: number): number {
  return -1 - way;
}

export function isInstruction(feature: Feature): boolean {
  return typeof feature === "number" && feature % WAYS === RAN;
}

export function isOutcome(feature: Feature): feature is string {
  return typeof feature === "string";
}
