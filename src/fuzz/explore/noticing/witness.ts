import { agree } from "../../../compare/differences.js";
import { maskAnswers } from "../../../compare/masks.js";
import { OracleError } from "../../../contract/errors.js";
import { DEFAULTS } from "../../../contract/limits.js";
import type { ForcedJump } from "../../../contract/jumps.js";
import type { Request } from "../../../contract/request.js";
import type { Transcript } from "../../../contract/transcript.js";
import { asCaseError } from "../../../suite/errors.js";
import { askMarked, type Reference } from "../../targets/reference.js";
import type { CodeMap } from "../code-map.js";
import { scopeOf } from "../probes.js";

/** A forced run may never end. It gets so much more emulated time than the plain run took. */
const PATIENCE = { times: 2, extraMs: 50 };

/** A case of the suite, or one that may join it. */
export interface Question {
  request: Request;
  masks?: string[];
}

interface PlainRun {
  transcript: Transcript;
  jumpAgainst(way: number): ForcedJump | undefined;
}

/** Tells whether a case's answer depends on the way that a jump of the reference goes. */
export class Witness {
  readonly #request: Request;
  #plain: Promise<PlainRun | OracleError> | undefined;

  constructor(
    private readonly reference: Reference,
    private readonly code: CodeMap,
    private readonly question: Question,
  ) {
    this.#request = { ...question.request, image: reference.image, debug: { postMortem: false, effects: true } };
  }

  async notices(way: number): Promise<boolean> {
    const plain = await this.#runPlain();
    if (plain instanceof OracleError) return false;
    // There is none if only the case's boot goes that way.
    const forced = plain.jumpAgainst(way);
    if (!forced) return false;
    const { transcript } = plain;
    const { oracle, call } = this.reference;
    const { elapsedMs = Infinity } = transcript;
    const enoughMs = Math.ceil(PATIENCE.times * elapsedMs + PATIENCE.extraMs);
    const timeLimitMs = Math.min(this.#request.timeLimitMs ?? DEFAULTS.timeLimitMs, enoughMs);
    const changed = await oracle.run({ ...this.#request, timeLimitMs }, { ...call, forced }).catch(asCaseError);
    return changed instanceof OracleError || !agree(...maskAnswers([transcript, changed], this.question.masks ?? []));
  }

  #runPlain(): Promise<PlainRun | OracleError> {
    return (this.#plain ??= askMarked(this.reference, this.#request, scopeOf(this.#request)).then(
      ({ transcript, marks }) => ({ transcript, jumpAgainst: this.code.jumpsAgainst(marks) }),
      asCaseError,
    ));
  }
}
