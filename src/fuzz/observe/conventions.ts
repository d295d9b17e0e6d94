import type { Register } from "../../calls/table/types.js";
import { fcbStart as startOf } from "../../calls/structures/fcb.js";
import { argumentsOf, specOf, type FuzzCall, type LabelledData } from "../case.js";

/** The register in which a function returns a handle or a segment. */
export function savedRegister(fn: number): Register | undefined {
  const found = Object.entries(specOf(fn).results ?? {}).find(([, kind]) => kind === "handle" || kind === "segment");
  return found?.[0] as Register | undefined;
}

/** The argument that is an offset in ES. */
export function offsetInEs({ fn }: FuzzCall): Register | undefined {
  const [location] = argumentsOf(fn).find(([name]) => name.startsWith("ES:")) ?? [];
  return location?.slice("ES:".length) as Register | undefined;
}

/** The offset of the ordinary FCB in a block, which may start with an extension. */
export function fcbStart({ data }: LabelledData): number {
  return startOf(data[0]);
}
