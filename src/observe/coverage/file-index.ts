import { MARK_ENTRY, type CodeFile } from "../../contract/marks.js";
import { asBuffer } from "../../support/text.js";

const { CODE, CODE_BEFORE, CODE_BYTES } = MARK_ENTRY;
/** Where in an entry's bytes four are looked up. A variable or a relocated word may spoil some of these, but seldom all. */
const KEYS = [CODE_BEFORE, CODE_BEFORE + 4, CODE_BEFORE - 4, CODE_BEFORE + 12];
/** Four bytes that a file has more often than this say nothing. */
const COMMON = 16;
/** Sure: so many bytes that are not zero agree, and this share of all. */
export const SURE = { bytes: 12, share: 0.85 };
const MAX_REMEMBERED = 1_000_000;

export interface FilePlace {
  /** Its index among the files. */
  file: number;
  offset: number;
}

/** Finds the bytes around an instruction in a set of files. */
export class FileIndex {
  readonly files: Buffer[];
  readonly #views: DataView[];
  readonly #places = new Map<number, FilePlace[]>();
  readonly #found = new Map<number, FilePlace | undefined>();

  constructor(files: CodeFile[]) {
    this.files = files.map(({ bytes }) => asBuffer(bytes));
    this.#views = files.map(({ bytes }) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    this.files.forEach((bytes, file) => {
      for (let offset = 0; offset + 4 <= bytes.length; offset++) {
        const key = bytes.readInt32LE(offset);
        const places = this.#places.get(key);
        if (!places) this.#places.set(key, [{ file, offset }]);
        else if (places.length <= COMMON) places.push({ file, offset });
      }
    });
  }

  /** The one place that surely has the instruction of the entry at `entry` in the log. */
  find(log: Buffer, entry: number): FilePlace | undefined {
    let hash = 0;
    for (let at = 0; at < CODE_BYTES; at += 4) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ log.readInt32LE(entry + CODE + at), 0x2c1b3c6d);
    }
    if (this.#found.size > MAX_REMEMBERED) this.#found.clear();
    if (!this.#found.has(hash)) this.#found.set(hash, this.#search(log, entry));
    return this.#found.get(hash);
  }

  /** Whether the file has all of the entry's bytes there. Most entries are so, and this is much quicker than `likeness`. */
  holds(log: DataView, entry: number, file: number, offset: number): boolean {
    const view = this.#views[file]!;
    const start = offset - CODE_BEFORE;
    if (start < 0 || start + CODE_BYTES > view.byteLength) return false;
    for (let at = 0; at < CODE_BYTES; at += 4) {
      if (view.getInt32(start + at, true) !== log.getInt32(entry + CODE + at, true)) return false;
    }
    return view.getInt32(offset, true) !== 0;
  }

  /** The share of the entry's bytes that the file has there. 0 if the first byte differs, or fewer than `least` tell. */
  likeness(log: Buffer, entry: number, file: number, offset: number, least: number): number {
    const bytes = this.files[file]!;
    const code = entry + CODE + CODE_BEFORE;
    if (offset < 0 || bytes[offset] !== log[code]) return 0;
    const first = Math.max(-CODE_BEFORE, -offset);
    const end = Math.min(CODE_BYTES - CODE_BEFORE, bytes.length - offset);
    let same = 0;
    let telling = 0;
    for (let at = first; at < end; at++) {
      const byte = log[code + at];
      if (byte !== bytes[offset + at]) continue;
      same++;
      if (byte !== 0) telling++;
    }
    return telling < Math.min(least, bytes.length / 2) ? 0 : same / (end - first);
  }

  #search(log: Buffer, entry: number): FilePlace | undefined {
    let best: FilePlace | undefined;
    let [most, isTied] = [0, false];
    for (const key of KEYS) {
      const places = this.#places.get(log.readInt32LE(entry + CODE + key)) ?? [];
      if (places.length > COMMON) continue;
      for (const { file, offset: keyOffset } of places) {
        const offset = keyOffset - key + CODE_BEFORE;
        if (file === best?.file && offset === best.offset) continue;
        const likeness = this.likeness(log, entry, file, offset, SURE.bytes);
        if (likeness > most) [best, most, isTied] = [{ file, offset }, likeness, false];
        else if (likeness === most) isTied = true;
      }
    }
    return most >= SURE.share && !isTied ? best : undefined;
  }
}
