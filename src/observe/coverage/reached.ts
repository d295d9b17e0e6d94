import { MARK_ENTRY, mayBranch, type CodeFile, type Marks } from "../../contract/marks.js";
import { asBuffer } from "../../support/text.js";
import { FileIndex } from "./file-index.js";

/** Beside the bits of the distances. */
export const HAS_RUN = 1 << (MARK_ENTRY.FAR + 1);
/** Where a piece is known to be, this much of an instruction's surroundings must agree. The rest may be variables. */
const LIKELY = { bytes: 4, share: 0.55 };
/** Another program may have the same library routine. A new piece must be this share of its segment's code, or this long. */
const OWN = { share: 0.25, instructions: 300 };
const PREFIXES = new Set([0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3]);

/** A part of a file that runs with its offset in the file `shift` above its offset in the segment. */
interface Piece {
  file: number;
  shift: number;
}

type Visit = (piece: Piece, offset: number, bits: number) => void;

/**
 * What has run of a set of files, by file and offset. An instruction is known by the bytes that were around it when it
 * ran, so it does not matter where it was loaded or moved, or what has since been loaded over it.
 */
export class Reached {
  readonly files: CodeFile[];
  /** For each file, by offset: `HAS_RUN`, and a bit for each distance to the next instruction. */
  readonly bits: Uint32Array[];
  /** For each file, the offsets at which its segments begin. */
  readonly origins: Set<number>[];
  readonly #index: FileIndex;
  readonly #bootPieces: Piece[] = [];

  /** `boot` has the marks of a boot, with its files. It shows where they are, and is not counted. */
  constructor(boot: Marks, files = boot.files ?? []) {
    this.files = files;
    this.bits = files.map(({ bytes }) => new Uint32Array(bytes.length));
    this.origins = files.map(() => new Set());
    this.#index = new FileIndex(files);
    const pieces = new Map<number, Piece>();
    this.#resolve(boot, true, (piece) => pieces.set(keyOf(piece), piece));
    this.#bootPieces.push(...pieces.values());
  }

  /** Counts one run. Gives how many instructions it was the first to reach, or to leave in a new direction. */
  add(marks: Marks): number {
    let news = 0;
    this.#resolve(marks, false, ({ file, shift }, offset, bits) => {
      const known = this.bits[file]!;
      if ((bits & ~known[offset]!) === 0) return;
      news++;
      known[offset]! |= bits;
      this.origins[file]!.add(shift);
    });
    return news;
  }

  #resolve(marks: Marks, isBoot: boolean, visit: Visit): void {
    const log = asBuffer(marks.log);
    const segments = new Map<number, number[]>();
    for (let entry = 0; entry < log.length; entry += MARK_ENTRY.BYTES) {
      const base = log.readInt32LE(entry + MARK_ENTRY.BASE);
      if (!segments.get(base)?.push(entry)) segments.set(base, [entry]);
    }
    for (const entries of segments.values()) this.#resolveSegment(log, entries, isBoot, visit);
  }

  #resolveSegment(log: Buffer, entries: number[], isBoot: boolean, visit: Visit): void {
    const ipOf = (entry: number): number => log.readUInt16LE(entry + MARK_ENTRY.IP);
    const votes = new Map<number, Piece & { count: number }>();
    for (const entry of entries) {
      const place = this.#index.find(log, entry);
      if (!place) continue;
      const piece = { file: place.file, shift: place.offset - ipOf(entry), count: 1 };
      const known = votes.get(keyOf(piece));
      if (known) known.count++;
      else votes.set(keyOf(piece), piece);
    }
    const least = isBoot ? 1 : Math.min(OWN.share * entries.length, OWN.instructions);
    const seen = [...votes.values()].filter(({ count }) => count >= least).sort((a, b) => b.count - a.count);
    const pieces = [...seen, ...this.#bootPieces];
    // Code that a file has twice goes to the piece that ran just before.
    let last = pieces[0];
    for (const entry of entries) {
      const ip = ipOf(entry);
      const likeness = ({ file, shift }: Piece): number =>
        this.#index.likeness(log, entry, file, ip + shift, LIKELY.bytes);
      let best = last;
      let most = last ? likeness(last) : 0;
      for (let at = 0; at < pieces.length && most < 1; at++) {
        const other = likeness(pieces[at]!);
        if (other > most) [best, most] = [pieces[at], other];
      }
      if (!best || most < LIKELY.share) continue;
      last = best;
      visit(best, ip + best.shift, HAS_RUN | distancesOf(log, entry));
    }
  }
}

/** Only those of a conditional jump count: a return to a new caller is no news. */
function distancesOf(log: Buffer, entry: number): number {
  let code = entry + MARK_ENTRY.CODE + MARK_ENTRY.CODE_BEFORE;
  while (PREFIXES.has(log[code]!)) code++;
  return mayBranch(log[code]!) ? log.readUInt16LE(entry + MARK_ENTRY.DISTANCES) : 0;
}

function keyOf({ file, shift }: Piece): number {
  return shift * 0x10000 + file;
}
