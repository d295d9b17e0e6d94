import type { Pair } from "../calls/compare.js";
import { identityOf } from "../calls/identity.js";
import { functionOf } from "../calls/record.js";
import { alignCalls, answerOfPoll, type Row } from "../compare/align.js";
import type { DetailedAnswer } from "../compare/differences.js";
import { filesOfCalls } from "../compare/files-of-calls.js";
import type { CallChange, DetailedCall } from "../contract/experiment.js";
import type { SideIndex } from "./lab.js";

export type Address = Pick<CallChange, "identity" | "nth">;

/** The calls of both sides, aligned. */
export class Traces {
  readonly calls: Pair<DetailedCall[]>;
  readonly rows: Row[];
  #files: Map<DetailedCall, string[]> | undefined;
  #addresses: Map<DetailedCall, Address> | undefined;

  constructor([reference, candidate]: Pair<Pick<DetailedAnswer, "calls">>) {
    this.calls = [reference.calls ?? [], candidate.calls ?? []];
    this.rows = alignCalls(this.calls);
  }

  /** The calls that both sides made, and came back from. */
  get pairs(): Pair<DetailedCall>[] {
    return this.rows.filter((row): row is Pair<DetailedCall> => row.every((call) => call?.after));
  }

  filesOf(call: DetailedCall): string[] {
    return (this.#files ??= new Map(this.calls.flatMap((calls) => [...filesOfCalls(calls)]))).get(call) ?? [];
  }

  /** How an experiment finds this call. */
  addressOf(call: DetailedCall): Address {
    return (this.#addresses ??= new Map(this.calls.flatMap(addressesOf))).get(call)!;
  }

  /**
   * The calls of the same function that one side alone made after this one. A run that has been given that side's results
   * goes its way, and comes to them too.
   */
  laterAlone(side: SideIndex, first: DetailedCall): DetailedCall[] {
    if (answerOfPoll(first) !== undefined) return [];
    return this.rows.flatMap((row) => {
      const [own, other] = [row[side], row[1 - side]];
      const isLater = own?.after && own.index > first.index && functionKey(own) === functionKey(first);
      return isLater && (!other || identityOf(other) !== identityOf(own)) ? own : [];
    });
  }
}

export function functionKey(call: DetailedCall): string {
  return `${call.interrupt} ${functionOf(call).number}`;
}

function addressesOf(calls: DetailedCall[]): [DetailedCall, Address][] {
  const counts = new Map<string, number>();
  return calls.map((call) => {
    const identity = identityOf(call);
    const nth = counts.get(identity) ?? 0;
    counts.set(identity, nth + 1);
    return [call, { identity, nth }];
  });
}
