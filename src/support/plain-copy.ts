/** A deep copy that can be serialized: lists lose the functions in them. What was one object stays one, and bytes are shared. */
export function plainCopy<Value>(value: Value, copies = new Map<unknown, unknown>()): Value {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (copies.has(value)) return copies.get(value) as Value;
  const copy = <Item>(item: Item): Item => plainCopy(item, copies);
  let result: unknown;
  if (Array.isArray(value)) result = value.filter((item) => typeof item !== "function").map(copy);
  else if (value instanceof Set) result = new Set(copy([...value]));
  else if (value instanceof Map) result = new Map(copy([...value]));
  else result = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)]));
  copies.set(value, result);
  return result as Value;
}
