/** The state of v86's devices, as plain data that any instance can take on. */
export interface DeviceState {
  /** Objects that a fresh instance lacks, in the order of their numbers. */
  made: Recipe[];
  buffers: { id: number; bytes: Uint8Array }[];
  objects: { id: number; keys: string[]; values: Value[] }[];
  arrays: { id: number; values: Value[] }[];
}

type Value = number | string | boolean | null | undefined | { id: number };
type ViewName = keyof typeof VIEWS;
type Recipe =
  | { kind: "object" | "array" }
  | { kind: "buffer"; length: number }
  | { kind: ViewName; buffer: number; offset: number; length: number };

const VIEWS = { Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float64Array };

/**
 * Saves and restores, in place, every object that can be reached from the processor. v86's own `save_state` leaves out
 * enough for one guest to be seen by the next. Objects are numbered in the order in which a fresh instance shows them.
 */
export class DeviceGraph {
  readonly #objects: object[] = [];
  readonly #ids = new Map<object, number>();
  readonly #constant: Set<unknown>;

  /** `constant` objects are not looked into: they never change, or they are saved in another way. */
  constructor(root: object, constant: unknown[]) {
    this.#constant = new Set(constant);
    this.#walk([root], this.#ids);
    this.#objects.push(...this.#ids.keys());
  }

  save(): DeviceState {
    const ids = this.#walk(this.#objects, new Map(this.#ids));
    const idOf = (object: object): number => ids.get(object) ?? -1;
    const encode = (value: unknown): Value => (isReference(value) ? { id: idOf(value) } : (value as Value));
    const state: DeviceState = { made: [], buffers: [], objects: [], arrays: [] };
    for (const [object, id] of ids) {
      if (id >= this.#objects.length) state.made.push(recipeOf(object, idOf));
      if (this.#isLeaf(object) || ArrayBuffer.isView(object)) continue;
      if (object instanceof ArrayBuffer) state.buffers.push({ id, bytes: new Uint8Array(object.slice(0)) });
      else if (Array.isArray(object)) state.arrays.push({ id, values: Array.from(object, encode) });
      else state.objects.push({ id, keys: Object.keys(object), values: Object.values(object).map(encode) });
    }
    return state;
  }

  restore({ made, buffers, objects, arrays }: DeviceState): void {
    const all = this.#objects.slice();
    for (const recipe of made) all.push(make(recipe, all));
    for (const { id, bytes } of buffers) new Uint8Array(all[id] as ArrayBuffer).set(bytes);
    for (const { id, values } of arrays) restoreArray(all[id] as unknown[], values, all);
    for (const { id, keys, values } of objects) restoreObject(all[id] as Record<string, unknown>, keys, values, all);
  }

  #walk(roots: object[], ids: Map<object, number>): Map<object, number> {
    const visit = (value: unknown): void => {
      if (!isReference(value) || ids.has(value)) return;
      // A view is made after its buffer, so it is numbered after it.
      if (ArrayBuffer.isView(value) && !this.#constant.has(value)) visit(value.buffer);
      ids.set(value, ids.size);
    };
    roots.forEach(visit);
    for (const object of ids.keys()) {
      if (!this.#isLeaf(object) && !ArrayBuffer.isView(object)) Object.values(object).forEach(visit);
    }
    return ids;
  }

  #isLeaf(object: object): boolean {
    return typeof object === "function" || this.#constant.has(object);
  }
}

function restoreArray(array: unknown[], values: Value[], all: object[]): void {
  if (array.length !== values.length) array.length = values.length;
  for (let index = 0; index < values.length; index++) array[index] = decode(values[index], all);
}

function restoreObject(object: Record<string, unknown>, keys: string[], values: Value[], all: object[]): void {
  const present = Object.keys(object);
  // Far quicker than a look-up of each key, and mostly nothing has changed.
  const current = Object.values(object);
  let hasSameKeys = present.length === keys.length;
  for (let index = 0; index < keys.length; index++) {
    const [key, value] = [keys[index]!, decode(values[index], all)];
    const isInPlace = present[index] === key;
    hasSameKeys &&= isInPlace;
    if (!isInPlace || !Object.is(current[index], value)) object[key] = value;
  }
  if (!hasSameKeys) for (const key of present) if (!keys.includes(key)) delete object[key];
}

function decode(value: Value, all: object[]): unknown {
  return typeof value === "object" && value ? all[value.id] : value;
}

function isReference(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

function recipeOf(object: object, idOf: (object: object) => number): Recipe {
  if (Array.isArray(object)) return { kind: "array" };
  if (object instanceof ArrayBuffer) return { kind: "buffer", length: object.byteLength };
  const kind = object.constructor.name;
  if (kind === "Object") return { kind: "object" };
  if (!(kind in VIEWS)) throw new Error(`a device holds a ${kind}, which a snapshot cannot`);
  const { buffer, byteOffset: offset, length } = object as Uint8Array;
  return { kind: kind as ViewName, buffer: idOf(buffer), offset, length };
}

function make(recipe: Recipe, all: object[]): object {
  if ("offset" in recipe)
    return new VIEWS[recipe.kind](all[recipe.buffer] as ArrayBuffer, recipe.offset, recipe.length);
  if (recipe.kind === "buffer") return new ArrayBuffer(recipe.length);
  return recipe.kind === "array" ? [] : {};
}
