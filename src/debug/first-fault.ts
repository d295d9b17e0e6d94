import type { TakenStop } from "./capture.js";

interface Fault {
  capture: TakenStop;
  /** A fault that is only suspected is withdrawn if one of these calls does return properly. */
  unless?: object[];
}

const MAX_SUSPECTS = 16;

/** Keeps the first fault of a run that has gone wrong. */
export class FirstFault {
  /** Whether nothing that follows can change `found`. */
  isCertain = false;
  readonly #onCertain: () => void;
  #faults: Fault[] = [];

  constructor(onCertain: () => void) {
    this.#onCertain = onCertain;
  }

  get found(): TakenStop | undefined {
    return this.#faults[0]?.capture;
  }

  add(capture: TakenStop): void {
    if (this.isCertain) return;
    this.#faults.push({ capture });
    this.isCertain = true;
    this.#onCertain();
  }

  suspect(take: () => TakenStop, unless: object[]): void {
    if (!this.isCertain && this.#faults.length < MAX_SUSPECTS) this.#faults.push({ capture: take(), unless });
  }

  /** This call has returned properly. */
  clear(call: object): void {
    if (this.#faults.length > 0) this.#faults = this.#faults.filter(({ unless }) => !unless?.includes(call));
  }
}
