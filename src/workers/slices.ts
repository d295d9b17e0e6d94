/**
 * Moves large plain data between threads. `postMessage` copies a value in one go, which for a long trace or many
 * megabytes of files stops the event loop for seconds. Slices are copied one at a time, with the loop running between.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";

/** What one value costs to copy, in bytes of a string. */
const VALUE_WEIGHT = 100;
const SLICE_WEIGHT = 1024 * 1024;
/** Long enough for the loop to accept a connection, read it and answer. */
const PAUSE_MS = 1;

/** A small value as it is, or a large one as buffers that can be transferred. */
export type Packed<Value> = { value: Value } | { slices: Uint8Array[] };

/** Members to add to the object or list at a path. */
type Slice = [path: string[], members: [key: string, value: unknown][]];
type Container = Record<string, unknown>;

/** Roughly the bytes that copying a value costs. It stops counting once that is over `cap`. */
export function weightOf(value: unknown, cap: number): number {
  if (typeof value === "string" || value instanceof Uint8Array) return VALUE_WEIGHT + value.length;
  let weight = VALUE_WEIGHT;
  if (!isContainer(value)) return weight;
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    weight += weightOf(member, cap - weight);
    if (weight > cap) break;
  }
  return weight;
}

export function isLarge(value: unknown): boolean {
  return weightOf(value, SLICE_WEIGHT) > SLICE_WEIGHT;
}

export async function pack<Value>(value: Value, signal?: AbortSignal): Promise<Packed<Value>> {
  if (!isLarge(value)) return { value };
  const slices: Uint8Array[] = [];
  for (const slice of slicesOf({ value }, [])) {
    await sleep(PAUSE_MS, undefined, { signal });
    slices.push(serialize(slice));
  }
  return { slices };
}

export async function unpack<Value>(packed: Packed<Value>, signal?: AbortSignal): Promise<Value> {
  if ("value" in packed) return packed.value;
  const root: Container = {};
  for (const bytes of packed.slices) {
    await sleep(PAUSE_MS, undefined, { signal });
    const [path, members] = deserialize(bytes) as Slice;
    const container = path.reduce((parent, key) => parent[key] as Container, root);
    for (const [key, value] of members) {
      // Assigning would take the key "__proto__" for the prototype.
      Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
    }
  }
  await sleep(PAUSE_MS, undefined, { signal });
  return root.value as Value;
}

/** For the transfer list of the message that carries `packed`. */
export function buffersOf(packed: Packed<unknown>): ArrayBuffer[] {
  return "slices" in packed ? packed.slices.map(({ buffer }) => buffer as ArrayBuffer) : [];
}

/** A large member is sent empty, and filled by the slices that follow. */
function* slicesOf(container: Container, path: string[]): Generator<Slice> {
  let members: Slice[1] = [];
  let weight = 0;
  for (const key in container) {
    const member = container[key];
    const own = weightOf(member, SLICE_WEIGHT);
    const isSplit = own > SLICE_WEIGHT && isContainer(member);
    members.push([key, isSplit ? (Array.isArray(member) ? [] : {}) : member]);
    weight += own;
    if (weight <= SLICE_WEIGHT) continue;
    yield [path, members];
    [members, weight] = [[], 0];
    if (isSplit) yield* slicesOf(member, [...path, key]);
  }
  if (members.length > 0) yield [path, members];
}

function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !(value instanceof Uint8Array);
}
