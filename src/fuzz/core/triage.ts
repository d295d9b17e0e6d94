import { isDeepStrictEqual } from "node:util";
import type { Finding } from "../../contract/fuzz.js";
import { Causes, type Cause } from "./causes.js";
import { shrink } from "./shrink.js";
import { caseOf, keyOf, type Run, type Signature, type SymptomOf, type Target, type Witness } from "./target.js";

/** A symptom whose probe has shown nothing so many times is given up. */
const MAX_UNCONFIRMED = 3;

export interface TriageOptions<S extends Signature> {
  /** The signatures of findings that the user has already. They change no grouping, and are only not reported. */
  known?: S[];
  /** The signatures of findings that the user has accepted. They are not reported, and are in no family. */
  accepted?: S[];
  /** Aborted once the target gives no more results. */
  signal?: AbortSignal;
}

/** Turns the differences of runs into findings, one for each cause. */
export class Triage<R extends Run, S extends Signature> {
  readonly #causes: Causes<S>;
  readonly #found: { finding: Omit<Finding, "alsoIn">; cause: Cause; subject: string }[] = [];
  readonly #unconfirmed = new Map<string, { symptom: SymptomOf<S>; tries: number }>();
  #hasCauses = false;
  #hasWorkLeft = false;
  #tries = 0;

  constructor(
    private readonly target: Target<R, S>,
    private readonly options: TriageOptions<S> = {},
  ) {
    this.#causes = new Causes(target);
  }

  get count(): number {
    return this.#found.length;
  }

  /** Whether a difference has led to a finding, new or known. */
  get hasCauses(): boolean {
    return this.#hasCauses;
  }

  /** Whether the run ended before a difference had been looked into. */
  get hasWorkLeft(): boolean {
    return this.#hasWorkLeft;
  }

  /** How many cases it has run while shrinking. */
  get tries(): number {
    return this.#tries;
  }

  findings(): Finding[] {
    return this.#found.map(({ finding, cause, subject }) => ({
      ...finding,
      alsoIn: [...cause.seenIn].filter((other) => other !== subject).sort(),
    }));
  }

  /** Gives the symptoms that showed in cases, and in no probe. */
  unconfirmed(): SymptomOf<S>[] {
    return [...this.#unconfirmed.values()].map(({ symptom }) => symptom).filter((one) => !this.#causes.hasSymptom(one));
  }

  /** Looks into each difference that no cause explains, while `mayGoOn`. */
  async examine(run: R, mayGoOn: () => boolean): Promise<void> {
    const { signal } = this.options;
    const examined = new Set<string>();
    for (const difference of run.differences) {
      const witness = { run, difference };
      const signature = this.target.signatureOf(witness);
      const [symptom] = signature.symptoms;
      const key = keyOf(symptom);
      const tries = this.#unconfirmed.get(key)?.tries ?? 0;
      if (examined.has(key) || tries >= MAX_UNCONFIRMED || this.#explain(witness, signature)) continue;
      examined.add(key);
      const mayStart = mayGoOn() && !signal?.aborted;
      const isSettled = mayStart && (await this.#lookInto(witness));
      if (!mayStart || signal?.aborted) this.#hasWorkLeft = true;
      else if (!isSettled) this.#unconfirmed.set(key, { symptom, tries: tries + 1 });
    }
  }

  /** Gives false for a difference that matters and that no probe shows. */
  async #lookInto(witness: Witness<R>): Promise<boolean> {
    const shrunk = await this.#shrink(witness);
    if (!shrunk) return true;
    const signature = this.target.signatureOf(shrunk);
    const cause = this.#causes.find(signature) ?? this.#earlierCause(shrunk) ?? (await this.#causeAtOrigin(shrunk));
    if (cause) this.#causes.alias(signature, cause);
    return (cause ?? (await this.#report(shrunk))) !== undefined;
  }

  /** Gives nothing for a difference that is unspecified, as it was seen or as it ends up. */
  async #shrink(witness: Witness<R>): Promise<Witness<R> | undefined> {
    const { target } = this;
    if (await target.isUnspecified(witness)) return undefined;
    let best = witness;
    await shrink(caseOf(witness), target, async (testCase) => {
      this.#tries++;
      const again = await target.reproduce(testCase, best);
      best = again ?? best;
      return again && caseOf(again);
    });
    return (await target.isUnspecified(best)) ? undefined : best;
  }

  #explain(witness: Witness<R>, signature = this.target.signatureOf(witness)): Cause | undefined {
    const cause = this.#causes.explain(signature);
    cause?.seenIn.add(this.target.subjectOf(witness));
    return cause;
  }

  /** Gives the cause of a step that the shrunk case needs, and that is already known to go wrong there. */
  #earlierCause(shrunk: Witness<R>): Cause | undefined {
    const suspects = this.target.suspectsOf(shrunk);
    return suspects.map((difference) => this.#explain({ run: shrunk.run, difference })).find(Boolean);
  }

  /** Gives the cause of the first sign of the fault, if that comes before the step that differs. A new one is reported. */
  async #causeAtOrigin(shrunk: Witness<R>): Promise<Cause | undefined> {
    const sign = await this.target.findOrigin(shrunk);
    const cause = sign && this.#explain(sign);
    if (!sign || cause) return cause;
    const origin = await this.#shrink(sign);
    return origin && (this.#causes.find(this.target.signatureOf(origin)) ?? this.#report(origin));
  }

  async #report(witness: Witness<R>): Promise<Cause | undefined> {
    const signature = this.target.signatureOf(witness);
    const isAmong = (list: S[] = []): boolean => list.some((one) => isSameSignature(one, signature));
    const isAccepted = isAmong(this.options.accepted);
    const isKnown = isAccepted || isAmong(this.options.known);
    const finding = isKnown ? undefined : await this.target.writeFinding(witness);
    if (!isKnown && !finding) return undefined;
    const cause = this.#causes.add(signature, { isAllowed: isAccepted || finding === "masked" });
    this.#hasCauses = true;
    if (typeof finding === "object") this.#found.push({ finding, cause, subject: this.target.subjectOf(witness) });
    return cause;
  }
}

/** The order of the preconditions does not count, nor which of one step's symptoms was seen first. */
function isSameSignature(known: Signature, { symptoms: [symptom], after, setup }: Signature): boolean {
  return (
    isDeepStrictEqual(new Set(known.setup), new Set(setup)) &&
    known.symptoms.some((one) => isDeepStrictEqual(one, symptom)) &&
    isDeepStrictEqual(new Set(known.after), new Set(after))
  );
}
