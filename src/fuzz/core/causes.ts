import { keyOf, type Classifier, type Family, type Signature, type SymptomOf } from "./target.js";

export interface Cause {
  /** The subjects of the differences that have been put down to it. */
  seenIn: Set<string>;
  /** The user has accepted or masked it. It will never be fixed, so what merely looks like it must not be put down to it. */
  isAllowed: boolean;
}

/** A way in which a cause shows. */
interface Rule {
  cause: Cause;
  /** The keys of the preconditions. */
  after: string[];
  setup: Signature["setup"];
}

/** A symptom's last rule holds after any steps, so that it is not shrunk again and again. */
const MAX_RULES = 3;

/** The causes found so far, and how to recognise each. One that needs a setup explains nothing without all of it. */
export class Causes<S extends Signature> {
  readonly #bySymptom = new Map<string, Rule[]>();
  readonly #byFamily = new Map<string, Rule[]>();

  constructor(private readonly classifier: Classifier<S>) {}

  /** Gives the cause of a difference whose case has not been shrunk, and so has more steps than it needs. */
  explain({ symptoms: [symptom], after, setup }: S): Cause | undefined {
    const done = after.map(keyOf);
    const general = this.classifier.generalize(symptom);
    const rules = [symptom, ...(general ? [general] : [])].flatMap((one) => rulesAt(this.#bySymptom, one, setup));
    const rule = rules.find((one) => isSubset(one.after, done));
    return rule?.cause ?? this.#ofFullFamily(this.classifier.familiesOf(symptom), setup);
  }

  /** Gives the cause of a shrunk case. */
  find({ symptoms: [symptom], after, setup }: S): Cause | undefined {
    const needed = after.map(keyOf);
    const rules = rulesAt(this.#bySymptom, symptom, setup);
    const rule = rules.find(
      (one) => isSubset(one.after, needed) || (!one.cause.isAllowed && isSubset(needed, one.after)),
    );
    return rule?.cause ?? this.#ofFullFamily(this.classifier.familiesOf(symptom, after), setup);
  }

  hasSymptom(symptom: SymptomOf<S>): boolean {
    return this.#bySymptom.has(keyOf(symptom));
  }

  add(signature: S, { isAllowed = false } = {}): Cause {
    const { symptoms, after, setup } = signature;
    const cause = { seenIn: new Set<string>(), isAllowed };
    for (const { trait } of isAllowed ? [] : this.classifier.familiesOf(symptoms[0], after)) {
      addRule(this.#byFamily, trait, { cause, after: [], setup });
    }
    this.alias(signature, cause);
    return cause;
  }

  /** Notes another way in which a cause shows. */
  alias(signature: S, cause: Cause): void {
    const { symptoms, setup } = signature;
    const after = signature.after.map(keyOf);
    for (const symptom of symptoms) {
      const isLast = !cause.isAllowed && rulesAt(this.#bySymptom, symptom, setup).length + 1 >= MAX_RULES;
      addRule(this.#bySymptom, symptom, { cause, after: isLast ? [] : after, setup });
      const general = this.classifier.generalize(symptom);
      if (general && after.length > 0) addRule(this.#bySymptom, general, { cause, after, setup });
    }
  }

  #ofFullFamily(families: Family[], setup: Signature["setup"]): Cause | undefined {
    for (const { trait, most } of families) {
      const members = rulesAt(this.#byFamily, trait, setup);
      if (members.length >= most) return members.at(-1)?.cause;
    }
    return undefined;
  }
}

function rulesAt(rules: Map<string, Rule[]>, data: unknown, setup: Signature["setup"]): Rule[] {
  return rules.get(keyOf(data))?.filter((rule) => isSubset(rule.setup ?? [], setup ?? [])) ?? [];
}

function addRule(rules: Map<string, Rule[]>, data: unknown, rule: Rule): void {
  const key = keyOf(data);
  rules.set(key, [...(rules.get(key) ?? []), rule]);
}

function isSubset(some: string[], all: string[]): boolean {
  return some.every((one) => all.includes(one));
}
