import type { LabelledData, Datum } from "../case.js";
import { relocate, routineWith } from "../routines/index.js";
import { UNSET } from "./layout.js";

const PARAGRAPH = 16;

/** The texts, blocks and variables of a case, each given an address when it is first asked for. */
export class DataArea {
  readonly #start: number;
  readonly #bytes: number[] = [];
  readonly #addresses = new Map<string, number>();
  readonly #textsOfCall = new Map<string, number>();

  constructor(start: number) {
    this.#start = start;
  }

  get end(): number {
    return this.#start + this.#bytes.length;
  }

  bytes(): Uint8Array {
    return Uint8Array.from(this.#bytes);
  }

  /** A new copy for each call, as in a probe: DOS may write to it. */
  text(text: string): number {
    const address = this.#textsOfCall.get(text) ?? this.#add(this.#bytesOf(`${text}\0`));
    this.#textsOfCall.set(text, address);
    return address;
  }

  beginCall(): void {
    this.#textsOfCall.clear();
  }

  variable(name: string): number {
    return this.#once(`variable ${name}`, () => this.#add(this.#bytesOf({ word: UNSET })));
  }

  /** It starts at a paragraph, so that it can be given as a segment. */
  block({ label, data }: LabelledData): number {
    return this.#once(label, () => {
      const bytes = data.flatMap((datum) => this.#bytesOf(datum));
      while (this.end % PARAGRAPH !== 0) this.#bytes.push(0);
      return this.#add(bytes);
    });
  }

  symbol(name: string): number {
    const routine = routineWith(name);
    return this.#once(routine.hex, () => this.#add([...relocate(routine, this.end)])) + routine.symbols[name]!;
  }

  code(bytes: number[]): number {
    return this.#once(`code ${bytes.join()}`, () => this.#add(bytes));
  }

  #once(key: string, add: () => number): number {
    const address = this.#addresses.get(key) ?? add();
    this.#addresses.set(key, address);
    return address;
  }

  #add(bytes: number[]): number {
    return this.#start + this.#bytes.push(...bytes) - bytes.length;
  }

  #bytesOf(datum: Datum): number[] {
    if (typeof datum === "number") return [datum];
    if (typeof datum === "string") return [...Buffer.from(datum, "latin1")];
    if ("zeros" in datum) return new Array<number>(datum.zeros).fill(0);
    const word = typeof datum.word === "number" ? datum.word : this.block(datum.word);
    return [word & 0xff, word >> 8];
  }
}
