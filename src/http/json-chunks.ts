import { setImmediate as nextTurn } from "node:timers/promises";
import { weightOf } from "../workers/slices.js";

/** In characters, or by `weightOf`: about a millisecond of work. */
const CHUNK_SIZE = 256 * 1024;

/**
 * The JSON of plain data, as `JSON.stringify` writes it. Each chunk is made when it is asked for, with the event loop
 * running in between, so a large answer neither stops the server nor is in memory a second time.
 */
export async function* jsonChunks(value: unknown): AsyncGenerator<Buffer> {
  let chunk = "";
  for (const piece of piecesOf(value)) {
    chunk += piece;
    if (chunk.length < CHUNK_SIZE) continue;
    yield Buffer.from(chunk);
    chunk = "";
    await nextTurn();
  }
  if (chunk) yield Buffer.from(chunk);
}

function* piecesOf(value: unknown): Generator<string> {
  if (weightOf(value, CHUNK_SIZE) <= CHUNK_SIZE) yield JSON.stringify(value ?? null);
  else if (typeof value === "string") yield* piecesOfText(value);
  else if (Array.isArray(value)) yield* piecesOfList(value);
  else yield* piecesOfObject(value as object);
}

function* piecesOfText(text: string): Generator<string> {
  yield '"';
  for (let start = 0, end; start < text.length; start = end) {
    end = start + CHUNK_SIZE;
    const splitsSurrogatePair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
    if (splitsSurrogatePair) end++;
    yield JSON.stringify(text.slice(start, end)).slice(1, -1);
  }
  yield '"';
}

function* piecesOfList(items: unknown[]): Generator<string> {
  yield "[";
  for (const [index, item] of items.entries()) {
    if (index > 0) yield ",";
    yield* piecesOf(item);
  }
  yield "]";
}

function* piecesOfObject(object: object): Generator<string> {
  yield "{";
  const members = Object.entries(object).filter(([, member]) => member !== undefined);
  for (const [index, [key, member]] of members.entries()) {
    yield `${index > 0 ? "," : ""}${JSON.stringify(key)}:`;
    yield* piecesOf(member);
  }
  yield "}";
}
