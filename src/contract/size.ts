export interface SizeLimits {
  /** All strings and keys count together. */
  characters: number;
  values: number;
}

/**
 * The limit that plain data is over, such as `100 values`, if any.
 * It stops there, so a huge value costs no more. A byte array counts as one value.
 */
export function passedLimit(data: unknown, limits: SizeLimits): string | undefined {
  let [characters, values] = [0, 0];

  function isOver(value: unknown, key = ""): boolean {
    characters += key.length + (typeof value === "string" ? value.length : 0);
    if (++values > limits.values || characters > limits.characters) return true;
    if (ArrayBuffer.isView(value)) return false;
    if (Array.isArray(value)) return value.some((item) => isOver(item));
    return typeof value === "object" && Object.entries(value ?? {}).some(([name, member]) => isOver(member, name));
  }

  if (!isOver(data)) return undefined;
  return values > limits.values ? `${limits.values} values` : `${limits.characters} characters`;
}
