/** Coverage without code. Marks hold the guest's instructions, so a server turns them into places, and sends those. */
import type { Marks } from "../../contract/marks.js";
import { Reached } from "./reached.js";

/** The words of one entry of `Marks.places`. */
const ENTRY = { FILE: 0, OFFSET: 1, BITS: 2, ADDRESS: 3, JUMP_LENGTH: 4, WORDS: 5 };

/** What a search needs to know of the code that has run. */
export type ReachedCode = Pick<Reached, "add" | "forEach" | "jumpLengthAt">;

/** `boot` has the marks of a boot, with its files, from this host or from a server. */
export function reachedCodeOf(boot: Marks): ReachedCode {
  return boot.places ? new ReachedPlaces() : new Reached(boot);
}

export function placesOf(reached: Reached, marks: Marks): Uint32Array {
  const words: number[] = [];
  reached.forEach(marks, (file, offset, bits, address) =>
    words.push(file, offset, bits, address, reached.jumpLengthAt(file, offset)),
  );
  return new Uint32Array(words);
}

class ReachedPlaces implements ReachedCode {
  /** Both are by file, and then by offset. */
  readonly #bits: Map<number, number>[] = [];
  readonly #jumpLengths: Map<number, number>[] = [];

  add(marks: Marks): number {
    let news = 0;
    this.forEach(marks, (file, offset, bits) => {
      const ofFile = (this.#bits[file] ??= new Map());
      const known = ofFile.get(offset) ?? 0;
      if ((bits & ~known) === 0) return;
      news++;
      ofFile.set(offset, known | bits);
    });
    return news;
  }

  forEach({ places = new Uint32Array() }: Marks, visit: Parameters<Reached["forEach"]>[1]): void {
    for (let at = 0; at < places.length; at += ENTRY.WORDS) {
      const file = places[at + ENTRY.FILE]!;
      const offset = places[at + ENTRY.OFFSET]!;
      const jumpLength = places[at + ENTRY.JUMP_LENGTH]!;
      if (jumpLength > 0) (this.#jumpLengths[file] ??= new Map()).set(offset, jumpLength);
      visit(file, offset, places[at + ENTRY.BITS]!, places[at + ENTRY.ADDRESS]!);
    }
  }

  /** It knows only the places that it has visited. */
  jumpLengthAt(file: number, offset: number): number {
    return this.#jumpLengths[file]?.get(offset) ?? 0;
  }
}
