import { randomUUID } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { DiffResult, Transcript } from "../contract/transcript.js";
import type { Presenter, ResultContext } from "../mcp/results.js";
import { isLarge } from "../workers/slices.js";
import { asBuffer } from "../support/text.js";
import { jsonChunks } from "./json-chunks.js";
import type { Offloader } from "./offload.js";

/** A result goes out at once. One that is still here after this long has lost its caller. */
const KEEP_MS = 10_000;

type Part = Buffer[] | AsyncIterable<Buffer>;

/**
 * Words tool results off the main thread. The MCP SDK serialises a result on the main thread, in one go, so for a large
 * one it gets placeholders, and their JSON replaces those, a chunk at a time, as the response goes out.
 */
export class LargeResults implements Presenter {
  readonly #offloader: Offloader;
  /** By the JSON of its placeholder. */
  readonly #waiting = new Map<string, unknown>();

  constructor(offloader: Offloader) {
    this.#offloader = offloader;
  }

  async transcript(transcript: Transcript, context: ResultContext, signal: AbortSignal): Promise<CallToolResult> {
    return this.#shrink(await this.#offloader.run("transcriptResult", [transcript, context], signal));
  }

  async diff(result: DiffResult, context: ResultContext, signal: AbortSignal): Promise<CallToolResult> {
    return this.#shrink(await this.#offloader.run("diffResult", [result, context], signal));
  }

  /** The SDK writes each message as one chunk, so no placeholder is split between two. */
  fillIn(response: Response): Response {
    if (!response.body) return response;
    // With no bound on this queue, a placeholder is claimed at once, however slowly the caller reads what is before it.
    const parts = new TransformStream<Uint8Array, Part>(
      { transform: (chunk, output) => this.#partsOf(asBuffer(chunk)).forEach((part) => output.enqueue(part)) },
      undefined,
      { highWaterMark: Infinity },
    );
    const reader = response.body.pipeThrough(parts).getReader();
    const chunks = chunksOf(reader);
    const body = new ReadableStream<Uint8Array>({
      async pull(output) {
        const { done, value } = await chunks.next();
        if (done) output.close();
        else output.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(body, response);
  }

  #shrink(result: CallToolResult): CallToolResult {
    if (!isLarge(result)) return result;
    const { content, structuredContent: structured } = result;
    return {
      content: this.#hold([{ type: "text" as const, text: randomUUID() }], content),
      ...(structured !== undefined && { structuredContent: this.#hold({ placeholder: randomUUID() }, structured) }),
    };
  }

  #hold<Placeholder>(placeholder: Placeholder, value: unknown): Placeholder {
    const key = JSON.stringify(placeholder);
    this.#waiting.set(key, value);
    setTimeout(() => this.#waiting.delete(key), KEEP_MS).unref();
    return placeholder;
  }

  #partsOf(chunk: Buffer): Part[] {
    for (const [key, value] of this.#waiting) {
      const at = chunk.indexOf(key);
      if (at < 0) continue;
      this.#waiting.delete(key);
      const [before, after] = [chunk.subarray(0, at), chunk.subarray(at + key.length)];
      return [...this.#partsOf(before), jsonChunks(value), ...this.#partsOf(after)];
    }
    return [[chunk]];
  }
}

async function* chunksOf(parts: ReadableStreamDefaultReader<Part>): AsyncGenerator<Buffer> {
  for (let read = await parts.read(); !read.done; read = await parts.read()) yield* read.value;
}
