import { expect, test } from "vitest";
import { LIMITS } from "../../src/contract/limits.js";
import { parseJsonBody } from "../../src/http/json-body.js";

const DEEP = "[".repeat(LIMITS.depth + 1);

test.each(["", "\\", '"', `"${DEEP}`, `\\"${DEEP}\\`, DEEP])("a long string that ends in %j ends there", (end) => {
  const text = "x".repeat(1000) + end;
  expect(parseJsonBody(Buffer.from(JSON.stringify([text])))).toEqual([text]);
  expect(() => parseJsonBody(Buffer.from(`[${JSON.stringify(text)},${DEEP}`))).toThrow("deep");
});
