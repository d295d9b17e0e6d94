/** Printed bytes, each with the origin of the call that printed it. */
export interface Printed {
  bytes: Uint8Array;
  origins: Uint32Array;
}

export type OutputState = Printed & { isError: Uint8Array };

const FIRST_CAPACITY = 1024;

/** What the guest has printed. */
export class Output {
  length = 0;
  #bytes = new Uint8Array(FIRST_CAPACITY);
  #origins = new Uint32Array(FIRST_CAPACITY);
  #isError = new Uint8Array(FIRST_CAPACITY);

  push(byte: number, origin: number, isError: boolean): void {
    if (this.length === this.#bytes.length) {
      this.#bytes = grown(this.#bytes, new Uint8Array(2 * this.length));
      this.#origins = grown(this.#origins, new Uint32Array(2 * this.length));
      this.#isError = grown(this.#isError, new Uint8Array(2 * this.length));
    }
    this.#bytes[this.length] = byte;
    this.#origins[this.length] = origin;
    this.#isError[this.length++] = Number(isError);
  }

  save(): OutputState {
    const { length } = this;
    return {
      bytes: this.bytes(),
      origins: this.#origins.subarray(0, length),
      isError: this.#isError.subarray(0, length),
    };
  }

  restore({ bytes, origins, isError }: OutputState): void {
    bytes.forEach((byte, index) => this.push(byte, origins[index]!, isError[index] === 1));
  }

  bytes(start = 0, end = this.length): Uint8Array {
    return this.#bytes.subarray(start, Math.min(end, this.length));
  }

  /** All from `start` on, as the part that was written to handle 2 and the rest. */
  streams(start: number): { stdout: Uint8Array; stderr: Uint8Array } {
    const bytes = this.bytes(start);
    if (!this.#isError.subarray(start, this.length).includes(1)) return { stdout: bytes, stderr: new Uint8Array() };
    const part = (isError: number): Uint8Array => bytes.filter((_, index) => this.#isError[start + index] === isError);
    return { stdout: part(0), stderr: part(1) };
  }

  /** Removes and gives all from `start` on. */
  cut(start: number): Printed {
    const printed = { bytes: this.#bytes.slice(start, this.length), origins: this.#origins.slice(start, this.length) };
    this.length = start;
    return printed;
  }

  /** Removes the first `count` bytes of `printed` from the output, if it has them at `place`, from the same origins. */
  removeAt(place: number, { bytes, origins }: Printed, count: number): void {
    const end = place + count;
    if (end > this.length) return;
    for (let index = 0; index < count; index++) {
      if (this.#bytes[place + index] !== bytes[index] || this.#origins[place + index] !== origins[index]) return;
    }
    for (const items of [this.#bytes, this.#origins, this.#isError]) items.copyWithin(place, end, this.length);
    this.length -= count;
  }

  /** How many of the last bytes, back to `start`, were printed from the same places as the end of `printed`. */
  sharedEnding({ origins }: Printed, start: number): number {
    let count = 0;
    const most = Math.min(origins.length, this.length - start);
    while (count < most && this.#origins[this.length - 1 - count] === origins[origins.length - 1 - count]) count++;
    return count;
  }
}

function grown<Items extends Uint8Array | Uint32Array>(old: Items, larger: Items): Items {
  larger.set(old);
  return larger;
}
