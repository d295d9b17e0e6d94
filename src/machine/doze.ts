import { copyOf, isCopyOf } from "./idle.js";
import type { Core } from "./v86/index.js";

/** In instructions: the time between attempts at a proof, which doubles with each that fails. */
const PAUSE = { shortest: 30_000, longest: 4_000_000 };
/** A proof fails if the registers take longer to come round, or the whole state does, or after so many comparisons. */
const PROOF = { registers: 8000, whole: 40_000, comparisons: 16 };
/** A shorter loop that reads the timer is a delay, which must end on time. A longer one is a scheduler's. */
const SCHEDULER_ROUND = 1000;
/** So many glances in a row must find the guest in its loop. They are spread over more than one round. */
const GLANCES = { needed: 3, leastGap: 100, lostAfter: 200 };
/** A proof lasts for so many wakings. That doubles each time that it is made again. */
const TRUST = { first: 16, most: 256 };
const STACK_OFFSETS = 0x10000;

/** Counts of what the guest has done outside the processor and its memory. */
export interface Activity {
  /** All but the reads of the timer, and the use of ports that change only with an interrupt. */
  effects: number;
  timerReads: number;
}

interface Proof extends Activity {
  began: number;
  ip: number;
  registers: Buffer;
  /** When the state was copied. */
  copiedAt?: number;
  comparisons: number;
  /** Whether the guest has since been found in a read that waits. */
  isReading?: boolean;
  places: Set<number>;
}

/**
 * Lets a guest that is only waiting sleep until its next interrupt, as power management would. `IdleLoops` compares the
 * whole memory at each tick, and gives up on a loop that reads the timer, as Windows' does. This proves once that a loop
 * changes nothing, and then knows it by its addresses. The guest can tell by the clock, so a session must allow it. All
 * that it does follows from the guest alone, so a run repeats.
 */
export class Doze {
  readonly #core: Core;
  readonly #activity: () => Activity;
  #isAllowed = false;
  #copy: Buffer | undefined;
  #nextCall = 0;
  #pause = PAUSE.shortest;
  #trust = TRUST.first;
  #proof: Proof | undefined;
  #loop: { places: Set<number>; round: number; wakings: number } | undefined;
  #glances = { hits: 0, misses: 0, effects: 0 };

  constructor(core: Core, activity: () => Activity) {
    this.#core = core;
    this.#activity = activity;
  }

  get isAllowed(): boolean {
    return this.#isAllowed;
  }

  /** Whether the guest was in a loop that changes nothing when it was last looked at. */
  get isAsleep(): boolean {
    return this.#loop !== undefined && this.#glances.misses === 0;
  }

  /** While it is, compiled code must not run, since that does not stop at a given instruction. */
  get isLooking(): boolean {
    return this.#proof !== undefined || this.#loop !== undefined;
  }

  /** The instruction count at which `skippable` wants to be called next. */
  get nextCall(): number {
    return this.#nextCall;
  }

  allow(isAllowed: boolean, now: number): void {
    if (isAllowed === this.#isAllowed) return;
    this.#isAllowed = isAllowed;
    this.#pause = PAUSE.shortest;
    this.#giveUp(now);
  }

  /** The guest is in a read that only a key can end. Its loop is idle even if it counts its rounds, as MS-DOS's does. */
  noteBlockedRead(): void {
    if (this.#proof?.copiedAt !== undefined) this.#proof.isReading = true;
  }

  /** An interrupt may have come, so the guest must go round again before it sleeps. */
  wake(): void {
    if (this.#loop && this.#glances.hits >= GLANCES.needed) this.#loop.wakings++;
    this.#glances.hits = 0;
  }

  /** Between instructions: how many can be skipped of the `room` that is left until an interrupt may come. */
  skippable(now: number, room: number): number {
    if (now < this.#nextCall) return 0;
    const loop = this.#loop;
    if (!loop) this.#prove(now);
    else if (loop.wakings >= this.#trust) this.#distrust(now);
    else if (this.#glance(now, loop.places, loop.round)) {
      this.#nextCall = now + room;
      return room - (room % loop.round);
    }
    return 0;
  }

  get #place(): number {
    return this.#core.linearIp * STACK_OFFSETS + this.#core.sp;
  }

  #glance(now: number, places: Set<number>, round: number): boolean {
    const glances = this.#glances;
    const { effects } = this.#activity();
    const isInLoop = effects === glances.effects && places.has(this.#place);
    this.#glances = { effects, hits: isInLoop ? glances.hits + 1 : 0, misses: isInLoop ? 0 : glances.misses + 1 };
    this.#nextCall = now + GLANCES.leastGap + Math.ceil(round / (GLANCES.needed - 1));
    if (this.#glances.misses > GLANCES.lostAfter) this.#giveUp(now);
    return this.#glances.hits >= GLANCES.needed;
  }

  /** Takes single steps until the processor and the memory are just as they were a while ago. */
  #prove(now: number): void {
    const core = this.#core;
    const activity = this.#activity();
    const proof = (this.#proof ??= {
      ...activity,
      ...{ began: now, ip: core.linearIp, registers: Buffer.from(core.generalRegisters) },
      ...{ comparisons: 0, places: new Set() },
    });
    const { began, copiedAt } = proof;
    const isLate = now - began > (copiedAt === undefined ? PROOF.registers : PROOF.whole);
    if (isLate || activity.effects !== proof.effects || proof.comparisons >= PROOF.comparisons)
      return this.#giveUp(now);
    this.#nextCall = now + 1;
    proof.places.add(this.#place);
    if (now === began || core.linearIp !== proof.ip || !proof.registers.equals(core.generalRegisters)) return;
    if (copiedAt === undefined) {
      proof.copiedAt = now;
      this.#copy = copyOf(core.stateViews(true), this.#copy);
      return;
    }
    proof.comparisons++;
    if (!proof.isReading && !isCopyOf(core.stateViews(true), this.#copy!)) return;
    const round = now - copiedAt;
    if (activity.timerReads !== proof.timerReads && round < SCHEDULER_ROUND) return this.#giveUp(now);
    this.#proof = undefined;
    this.#loop = { places: proof.places, round, wakings: 0 };
    this.#glances = { effects: activity.effects, hits: 0, misses: 0 };
  }

  #distrust(now: number): void {
    const trust = this.#trust;
    this.#pause = PAUSE.shortest;
    this.#giveUp(now);
    this.#trust = Math.min(2 * trust, TRUST.most);
  }

  #giveUp(now: number): void {
    if (this.#loop?.wakings) this.#pause = PAUSE.shortest;
    // A proof that fails may only have met an interrupt, so it leaves the trust as it is.
    if (this.#loop || !this.#proof) this.#trust = TRUST.first;
    this.#proof = this.#loop = undefined;
    this.#nextCall = now + this.#pause;
    this.#pause = Math.min(2 * this.#pause, PAUSE.longest);
  }
}
