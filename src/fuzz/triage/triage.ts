import type { Finding } from "../../contract/fuzz.js";
import { functionNumber } from "../case.js";
import { isQuery } from "../../calls/conventions.js";
import type { Field } from "../../calls/fields.js";
import { writeFinding } from "../probe/finding.js";
import type { CaseRun, Sides } from "../run/sides.js";
import { callsOfNote, type Cause, type Causes, type Signature } from "./causes.js";
import { isDull } from "./dull.js";
import { findConstantSymptoms, findOrigin } from "./origin.js";
import { shrink } from "./shrink.js";
import { symptomOf } from "./symptom.js";
import type { Witness } from "./witness.js";

/** A symptom whose probe has shown nothing so many times is given up. */
const MAX_UNCONFIRMED = 3;

/** Turns the differences of runs into findings, one for each cause. */
export class Triage {
  readonly #sides: Sides;
  readonly #causes: Causes;
  readonly #found: { finding: Omit<Finding, "alsoIn">; cause: Cause; fn: number }[] = [];
  readonly #unconfirmed = new Map<string, number>();
  #constant: Set<string> | undefined;
  #hasWorkLeft = false;
  #hasPassedOver = false;

  constructor(sides: Sides, causes: Causes) {
    this.#sides = sides;
    this.#causes = causes;
  }

  get count(): number {
    return this.#found.length;
  }

  /** Whether a difference has been put down to a failing case of the suite. */
  get hasPassedOver(): boolean {
    return this.#hasPassedOver;
  }

  findings(): Finding[] {
    return this.#found.map(({ finding, cause, fn }) => ({
      ...finding,
      alsoIn: [...cause.alsoIn].filter((other) => other !== functionNumber(fn)).sort(),
    }));
  }

  /** A sentence for each difference that was seen and has not become a finding. */
  unsettled(): string[] {
    const unshown = [...this.#unconfirmed.keys()].filter((symptom) => !this.#causes.hasSymptom(symptom));
    const sentences = unshown.map((symptom) => `A difference showed in cases and in no probe: ${symptom}.`);
    return this.#hasWorkLeft
      ? [...sentences, "The run ended with differences still to look into. Give it longer."]
      : sentences;
  }

  /** Looks into each difference that no known cause explains, while `mayGoOn`. */
  async examine(run: CaseRun, mayGoOn: () => boolean): Promise<void> {
    const examined = new Set<string>();
    for (const difference of run.differences) {
      const symptom = symptomOf(difference);
      if (examined.has(symptom) || (this.#unconfirmed.get(symptom) ?? 0) >= MAX_UNCONFIRMED) continue;
      const cause = this.#causes.explain(run.case.steps, difference);
      if (cause?.isOfSuite) this.#hasPassedOver = true;
      if (cause) continue;
      // It stays set if the run ends first, or in the middle.
      this.#hasWorkLeft = true;
      if (!mayGoOn()) return;
      examined.add(symptom);
      await this.#lookInto({ run, difference });
      this.#hasWorkLeft = false;
    }
  }

  async #lookInto(raw: Witness): Promise<void> {
    const sides = this.#sides;
    if (await isDull(sides, raw)) return;
    const shrunk = await shrink(sides, raw);
    if (await isDull(sides, shrunk)) return;
    const signature = signatureOf(shrunk);
    const cause = this.#causes.find(signature) ?? this.#earlierCause(shrunk) ?? (await this.#causeAtOrigin(shrunk));
    if (cause) return this.#causes.alias(signature, cause);
    if (await this.#report(shrunk)) return;
    const symptom = symptomOf(raw.difference);
    this.#unconfirmed.set(symptom, (this.#unconfirmed.get(symptom) ?? 0) + 1);
  }

  /** A call that the shrunk case needs, and that is already known to go wrong there. */
  #earlierCause({ run, difference }: Witness): Cause | undefined {
    const { steps } = run.case;
    const suspects = run.differences.filter(
      ({ index, fn, field }) => index < difference.index && kinOf(field) === "effects" && !isQuery(fn),
    );
    return suspects.map((one) => this.#causes.explain(steps, one)).find(Boolean);
  }

  /** The cause of the first sign of trouble, if that comes before the call that differs. It is reported if it is new. */
  async #causeAtOrigin(shrunk: Witness): Promise<Cause | undefined> {
    const sides = this.#sides;
    this.#constant ??= await findConstantSymptoms(sides);
    const sign = await findOrigin(sides, shrunk, this.#constant);
    const known = sign && this.#causes.explain(sign.run.case.steps, sign.difference);
    if (!sign || known) return known;
    const origin = await shrink(sides, sign);
    if (await isDull(sides, origin)) return undefined;
    return this.#causes.find(signatureOf(origin)) ?? this.#report(origin);
  }

  async #report(witness: Witness): Promise<Cause | undefined> {
    const signature = signatureOf(witness);
    const finding = await writeFinding(this.#sides, witness, signature);
    if (!finding) return undefined;
    const cause = this.#causes.add(signature);
    this.#found.push({ finding, cause, fn: witness.difference.fn });
    return cause;
  }
}

/** A call's effects go wrong together. The registers that it keeps, and its extended error, each have causes of their own. */
function kinOf({ group }: Field): string {
  return group === "kept" || group === "extended" ? group : "effects";
}

function signatureOf({ run, difference }: Witness): Signature {
  const alike = run.differences.filter(
    ({ index, field }) => index === difference.index && kinOf(field) === kinOf(difference.field),
  );
  return {
    symptoms: [...new Set([difference, ...alike].map(symptomOf))],
    after: callsOfNote(run.case.steps.slice(0, difference.index)),
  };
}
