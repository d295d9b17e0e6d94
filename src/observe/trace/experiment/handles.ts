import { hasFailed } from "../../../calls/conventions.js";
import { functionOf } from "../../../calls/record.js";
import { wordOf } from "../../../calls/registers.js";
import { DOS } from "../../../calls/table/index.js";
import type { DetailedCall } from "../../../contract/experiment.js";
import type { RegisterSet } from "../../../contract/stop.js";

/** Lets a program know a handle by another number than DOS does. It is a permutation, so no two handles share a number. */
export class HandleNumbers {
  /** DOS's number, by the program's. */
  #real = new Map<number, number>();
  readonly #ofParents = new WeakMap<DetailedCall, Map<number, number>>();

  /** The registers that DOS must get in place of the caller's. */
  argumentsFor(call: DetailedCall): RegisterSet {
    if (call.interrupt !== DOS || this.#real.size === 0) return {};
    const args = Object.entries(functionOf(call).spec.args ?? {});
    const names = args.flatMap(([location, kind]) => (kind === "handle" ? wordOf(location) : []));
    const renumbered = names.filter((name) => this.#real.has(call.before[name] ?? 0));
    return Object.fromEntries(renumbered.map((name) => [name, this.#realOf(call.before[name] ?? 0)]));
  }

  /** The program's number for the handle that a call has opened, if it has. That is `wanted` from now on, if it is given. */
  resultFor(call: DetailedCall, wanted?: number): RegisterSet {
    const { spec } = functionOf(call);
    const { after = {} } = call;
    if (call.interrupt !== DOS || spec.results?.AX !== "handle" || hasFailed(spec, after)) return {};
    const real = after.ax ?? 0;
    const known = [...this.#real].find(([, each]) => each === real)?.[0] ?? real;
    if (wanted !== undefined) this.#real.set(known, this.#realOf(wanted)).set(wanted, real);
    return { ax: wanted ?? known };
  }

  /** A child inherits the numbers, and its changes end with it. */
  startChild(exec: DetailedCall): void {
    this.#ofParents.set(exec, new Map(this.#real));
  }

  endChild(exec: DetailedCall): void {
    this.#real = this.#ofParents.get(exec) ?? this.#real;
  }

  #realOf(handle: number): number {
    return this.#real.get(handle) ?? handle;
  }
}
