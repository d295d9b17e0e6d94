import { tooLarge, type OracleError } from "./errors.js";
import { LIMITS } from "./limits.js";

const MAX_NAME_SHOWN = 80;

/** Counts a request's lists and objects before it is validated, which would take seconds over a huge one. */
export function refuseOversized(value: unknown, name = "", depth = 0): void {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  refuseDeep(depth + 1);
  if (Array.isArray(value)) {
    refuseLongList(name, value.length);
    for (const item of value) refuseOversized(item, name, depth + 1);
    return;
  }
  const keys = Object.keys(value);
  refuseLargeObject(name, keys.length);
  for (const key of keys) refuseOversized((value as Record<string, unknown>)[key], key, depth + 1);
}

export function refuseLongList(name: string, items: number): void {
  if (items > LIMITS.listItems) throw tooMany(name, `${items} items`, LIMITS.listItems);
}

/** Only the keys that hold files take objects of any size. */
export function refuseLargeObject(name: string, keys: number): void {
  if (keys > LIMITS.files)
    throw tooMany(name, `${keys} ${/^includes$|files$/i.test(name) ? "files" : "keys"}`, LIMITS.files);
}

export function refuseDeep(depth: number): void {
  if (depth <= LIMITS.depth) return;
  throw tooLarge(`The request nests lists and objects over the limit of ${LIMITS.depth} deep. No key takes that.`);
}

function tooMany(name: string, count: string, limit: number): OracleError {
  const what = name ? `"${name.slice(0, MAX_NAME_SHOWN)}"` : "The request";
  return tooLarge(`${what} has ${count}, over the limit of ${limit}. Send fewer.`);
}
