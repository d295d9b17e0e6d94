import { showAddress, type CodeAddress, type Namer } from "../observe/address.js";

/** A jump, call, return or interrupt. */
export interface Branch {
  /** `jump`, `call`, `INT 21h` and so on. */
  kind: string;
  from: CodeAddress;
  to: CodeAddress;
}

/** `rounds` counts how often a backward jump was taken. No `transfer` marks a stretch that was not followed. */
export interface HistoryEntry {
  transfer?: Branch;
  rounds: number;
  /** Whether more rounds were run than were seen. */
  isLowerBound?: boolean;
}

interface Link {
  entry: HistoryEntry;
  previous: Link | undefined;
}

interface OpenLoop {
  link: Link;
  transfer: Branch;
  depth: number;
  /** The count of transfers when it last went round again. */
  lastRound: number;
}

/** What `History.mark` gives, to go back to. */
export interface HistoryMark {
  last: Link | undefined;
  loops: number;
  depth: number;
}

const PRUNE_EVERY = 50_000;
const MAX_OPEN_LOOPS = 64;
/** In rounds. A shorter loop that is met again after a gap has probably been entered anew. */
const LONG_LOOP = 100;

/** The last transfers of control. When a backward jump is taken again, all since its first time folds into it. */
export class History {
  /** Set once rounds may pass unseen, as those of an idle loop do. */
  mayMissRounds = false;
  readonly #length: number;
  readonly #loops: OpenLoop[] = [];
  /** The loops that were open when a gap began. The depth is not known after it, until one of them goes round again. */
  #beforeGap: OpenLoop[] = [];
  #last: Link | undefined;
  /** Calls less returns. */
  #depth = 0;
  #added = 0;
  #transfers = 0;
  /** The count of transfers at the last gap. */
  #lastGap: number | undefined;

  constructor(length: number) {
    this.#length = length;
  }

  /**
   * `depthChange` is 1 for a call or an interrupt, -1 for a return, and 0 for a jump. `inside` is the mark of the
   * innermost open interrupt, whose handler need not pair its calls and returns.
   */
  add(transfer: Branch, depthChange: number, inside?: HistoryMark): void {
    const loops = this.#loops;
    this.#transfers++;
    this.#setDepth(Math.max(this.#depth + depthChange, inside ? inside.depth + 1 : -Infinity));
    const { from, to } = transfer;
    const isBackward = depthChange === 0 && to.linear <= from.linear;
    if (isBackward && this.#beforeGap.length > 0) this.#rejoin(transfer);
    if (isBackward && this.#fold(transfer)) return;
    const link = this.#append({ transfer, rounds: 1 });
    if (!isBackward) return;
    // An inner loop starts afresh in each round of the one around it.
    const encloses = ({ depth, transfer: inner }: OpenLoop): boolean =>
      depth === this.#depth && inner.to.linear >= to.linear && inner.from.linear <= from.linear;
    while (loops.length > 0 && encloses(loops.at(-1)!)) loops.pop();
    if (loops.length < MAX_OPEN_LOOPS) loops.push({ link, transfer, depth: this.#depth, lastRound: 0 });
  }

  addGap(): void {
    this.mayMissRounds = true;
    this.#lastGap = this.#transfers;
    this.#beforeGap = [...this.#loops];
    this.#append({ rounds: 1 });
  }

  mark(): HistoryMark {
    return { last: this.#last, loops: this.#loops.length, depth: this.#depth };
  }

  /** Forgets all that came after the mark. */
  rewind({ last, loops, depth }: HistoryMark): void {
    this.#last = last;
    this.#loops.length = Math.min(loops, this.#loops.length);
    this.#depth = depth;
  }

  /** Copies, oldest first. */
  entries(): HistoryEntry[] {
    return this.#recent(this.#last).map((entry) => ({ ...entry }));
  }

  /** The backward jump of the outermost loop that has gone round lately: since the last gap, or in the later half. */
  runningLoop(): Branch | undefined {
    const since = this.#lastGap ?? this.#transfers / 2;
    return this.#loops.find(({ lastRound }) => lastRound > since)?.transfer;
  }

  /** As an interrupt returns. */
  returnTo({ depth }: HistoryMark): void {
    this.#setDepth(depth);
  }

  #setDepth(depth: number): void {
    const loops = this.#loops;
    this.#depth = depth;
    while (loops.length > 0 && loops[loops.length - 1]!.depth > depth) loops.pop();
  }

  #rejoin({ from, to }: Branch): void {
    const loop = this.#beforeGap.findLast(
      ({ link, transfer }) =>
        link.entry.rounds >= LONG_LOOP && transfer.from.linear === from.linear && transfer.to.linear === to.linear,
    );
    if (!loop) return;
    this.#loops.splice(0, Infinity, ...this.#beforeGap);
    this.#loops.length = this.#beforeGap.indexOf(loop) + 1;
    this.#depth = loop.depth;
    this.#beforeGap = [];
  }

  #fold({ from, to }: Branch): boolean {
    const loops = this.#loops;
    for (let index = loops.length - 1; index >= 0 && loops[index]!.depth === this.#depth; index--) {
      const loop = loops[index]!;
      const { link, transfer } = loop;
      if (transfer.from.linear !== from.linear || transfer.to.linear !== to.linear) continue;
      loop.lastRound = this.#transfers;
      link.entry.rounds++;
      link.entry.isLowerBound = this.mayMissRounds;
      this.#last = link;
      if (loops.length > index + 1) loops.length = index + 1;
      return true;
    }
    return false;
  }

  #append(entry: HistoryEntry): Link {
    if (++this.#added % PRUNE_EVERY === 0) this.#prune();
    return (this.#last = { entry, previous: this.#last });
  }

  /** Gives each link that can become the last a short past of its own, so that the rest can be collected. */
  #prune(): void {
    const kept = [this.#last, ...this.#loops.map(({ link }) => link)].filter((link) => link !== undefined);
    const pasts = kept.map((link) => this.#recent(link.previous));
    kept.forEach((link, index) => {
      link.previous = pasts[index]?.reduce<Link | undefined>((previous, entry) => ({ entry, previous }), undefined);
    });
  }

  #recent(last: Link | undefined): HistoryEntry[] {
    const entries: HistoryEntry[] = [];
    for (let link = last; link && entries.length < this.#length; link = link.previous) entries.push(link.entry);
    return entries.reverse();
  }
}

export function showHistoryEntry({ transfer, rounds, isLowerBound }: HistoryEntry, name: Namer): string {
  if (!transfer) return "(a stretch that was not followed)";
  const path = `${showAddress(transfer.from, name)} -> ${showAddress(transfer.to, name)}`;
  return rounds > 1 ? `loop ${path}, ${rounds}${isLowerBound ? " or more" : ""} times` : `${transfer.kind} ${path}`;
}
