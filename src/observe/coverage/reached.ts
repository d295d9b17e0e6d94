import { jumpLength } from "../../contract/jumps.js";
import { MARK_ENTRY, mayBranch, type CodeFile, type Marks } from "../../contract/marks.js";
import { asBuffer } from "../../support/text.js";
import { isInRom } from "../address.js";
import { FileIndex, SURE } from "./file-index.js";

/** Beside the bits of the distances. */
export const HAS_RUN = 1 << (MARK_ENTRY.FAR + 1);
export const IS_32_BIT = HAS_RUN << 1;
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

type Visit = (piece: Piece, offset: number, bits: number, address: number) => void;

/**
 * What has run of a set of files, by file and offset. An instruction is known by the bytes that were around it when it
 * ran, so it does not matter where it was loaded or moved, or what has since been loaded over it.
 */
export class Reached {
  readonly files: CodeFile[];
  /** For each file, by offset: `HAS_RUN`, `IS_32_BIT`, and a bit for each distance to the next instruction. */
  readonly bits: Uint32Array[];
  /** The same for the boot that showed where the files are. */
  readonly bootBits: Uint32Array[];
  readonly #index: FileIndex;
  readonly #bootPieces: Piece[] = [];
  /** By the base of a segment, the piece that ran there last in the boot. */
  readonly #bootPiecesAt = new Map<number, Piece>();

  /** `boot` has the marks of a boot, with its files. It shows where they are, and is not counted. */
  constructor(boot: Marks, files = boot.files ?? []) {
    this.files = files;
    this.bits = files.map(({ bytes }) => new Uint32Array(bytes.length));
    this.bootBits = files.map(({ bytes }) => new Uint32Array(bytes.length));
    this.#index = new FileIndex(files);
    const pieces = new Map<number, Piece>();
    this.#resolve(boot, true, (piece, offset, bits) => {
      pieces.set(keyOf(piece), piece);
      this.bootBits[piece.file]![offset]! |= bits;
    });
    this.#bootPieces.push(...pieces.values());
  }

  /** Counts one run. Gives how many instructions it was the first to reach, or to leave in a new direction. */
  add(marks: Marks): number {
    let news = 0;
    this.#resolve(marks, false, ({ file }, offset, bits) => {
      const known = this.bits[file]!;
      if ((bits & ~known[offset]!) === 0) return;
      news++;
      known[offset]! |= bits;
    });
    return news;
  }

  /** Gives each instruction of the files that one run has reached, and counts nothing. `address` is where it ran. */
  forEach(marks: Marks, visit: (file: number, offset: number, bits: number, address: number) => void): void {
    this.#resolve(marks, false, ({ file }, offset, bits, address) => visit(file, offset, bits, address));
  }

  /** The length of the jump there, or 0 if it is none that can be forced. */
  jumpLengthAt(file: number, offset: number): number {
    return jumpLength(this.files[file]!.bytes, offset);
  }

  #resolve(marks: Marks, isBoot: boolean, visit: Visit): void {
    const log = asBuffer(marks.log);
    const view = new DataView(log.buffer, log.byteOffset, log.length);
    const segments = new Map<number, number[]>();
    let [base, entries] = [NaN, [0]];
    for (let entry = 0; entry < log.length; entry += MARK_ENTRY.BYTES) {
      if (view.getInt32(entry + MARK_ENTRY.BASE, true) !== base) {
        base = view.getInt32(entry + MARK_ENTRY.BASE, true);
        segments.set(base, (entries = segments.get(base) ?? []));
      }
      if (!isInRom(base + view.getInt32(entry + MARK_ENTRY.IP, true))) entries.push(entry);
    }
    for (const [base, entries] of segments) this.#resolveSegment(log, view, base, entries, isBoot, visit);
  }

  #resolveSegment(log: Buffer, view: DataView, base: number, entries: number[], isBoot: boolean, visit: Visit): void {
    const index = this.#index;
    const ipOf = (entry: number): number => view.getInt32(entry + MARK_ENTRY.IP, true);
    let pieces: Piece[] | undefined;
    // Code that a file has twice goes to the piece that ran just before.
    let last = this.#bootPiecesAt.get(base);
    for (const entry of entries) {
      const ip = ipOf(entry);
      if (!last || !index.holds(view, entry, last.file, ip + last.shift)) {
        const likeness = ({ file, shift }: Piece): number => index.likeness(log, entry, file, ip + shift, LIKELY.bytes);
        let best = last;
        let most = last ? likeness(last) : 0;
        if (most < SURE.share) pieces ??= [...this.#piecesOf(log, entries, isBoot), ...this.#bootPieces];
        for (const piece of pieces ?? this.#bootPieces) {
          const other = most < 1 ? likeness(piece) : 0;
          if (other > most) [best, most] = [piece, other];
        }
        if (!best || most < LIKELY.share) continue;
        last = best;
      }
      const width = log[entry + MARK_ENTRY.IS_32] ? IS_32_BIT : 0;
      visit(last, ip + last.shift, HAS_RUN | width | distancesOf(log, entry), (base + ip) >>> 0);
    }
    if (isBoot && last) this.#bootPiecesAt.set(base, last);
  }

  /** The pieces that these entries of one segment surely are, the largest first. */
  #piecesOf(log: Buffer, entries: number[], isBoot: boolean): Piece[] {
    const votes = new Map<number, Piece & { count: number }>();
    for (const entry of entries) {
      const place = this.#index.find(log, entry);
      if (!place) continue;
      const piece = { file: place.file, shift: place.offset - log.readInt32LE(entry + MARK_ENTRY.IP), count: 1 };
      const known = votes.get(keyOf(piece));
      if (known) known.count++;
      else votes.set(keyOf(piece), piece);
    }
    const least = isBoot ? 1 : Math.min(OWN.share * entries.length, OWN.instructions);
    return [...votes.values()].filter(({ count }) => count >= least).sort((a, b) => b.count - a.count);
  }
}

/** Of a conditional jump of this length, with these bits. */
export function waysOf(bits: number, length: number): [taken: boolean, fellThrough: boolean] {
  return [(bits & (HAS_RUN - 1) & ~(1 << length)) !== 0, (bits & (1 << length)) !== 0];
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
