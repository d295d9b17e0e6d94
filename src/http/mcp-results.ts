import { randomUUID } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { asBuffer } from "../support/text.js";
import type { ToolAnswer } from "./worker-calls.js";

/**
 * The tool results of one HTTP request. The MCP SDK would serialise a result on the main thread. So it gets
 * placeholders, and the JSON that a worker has written replaces those as the response goes out.
 */
export class ToolResults {
  /** By the JSON of its placeholder. */
  readonly #held = new Map<string, Uint8Array>();

  placeholderFor({ content, structuredContent }: ToolAnswer): CallToolResult {
    return {
      content: this.#hold([{ type: "text" as const, text: randomUUID() }], content),
      ...(structuredContent && { structuredContent: this.#hold({ placeholder: randomUUID() }, structuredContent) }),
    };
  }

  /** The SDK writes each message as one chunk, so no placeholder is split between two. */
  fillIn(response: Response): Response {
    const filled = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output) => this.#partsOf(asBuffer(chunk)).forEach((part) => output.enqueue(part)),
    });
    return response.body ? new Response(response.body.pipeThrough(filled), response) : response;
  }

  #hold<Placeholder>(placeholder: Placeholder, json: Uint8Array): Placeholder {
    this.#held.set(JSON.stringify(placeholder), json);
    return placeholder;
  }

  #partsOf(chunk: Buffer): Uint8Array[] {
    for (const [key, json] of this.#held) {
      const at = chunk.indexOf(key);
      if (at < 0) continue;
      this.#held.delete(key);
      return [...this.#partsOf(chunk.subarray(0, at)), json, ...this.#partsOf(chunk.subarray(at + key.length))];
    }
    return [chunk];
  }
}
