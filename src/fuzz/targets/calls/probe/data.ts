import { CHUNK_BYTES } from "../../../../calls/record.js";
import { FILLER, PATTERN, type BufferArgument, type LabelledData } from "../case.js";
import { routineWith } from "../routines/index.js";
import { blockLine, byteList, numeral, withOffset } from "./syntax.js";

/** The data that follows a probe's last instruction. Asking for a label is what puts its line there. */
export class ProbeData {
  readonly #lines = new Map<string, string[]>();
  readonly #texts: { text: string; call: object }[] = [];
  #patternBytes = 0;
  #bufferBytes = 0;

  /** Each call has its own copy. */
  text(text: string, call: object): string {
    const known = this.#texts.findIndex((one) => one.text === text && one.call === call);
    const label = `name${known + 1 || this.#texts.push({ text, call })}`;
    this.#lines.set(label, [`${label}: db ${byteList([text, 0])}`]);
    return label;
  }

  word(label: string): string {
    this.#lines.set(label, [`${label}: dw 0`]);
    return label;
  }

  symbol(name: string): string {
    const { hex, source } = routineWith(name);
    this.#lines.set(hex, [
      "",
      ...source
        .trimEnd()
        .split("\n")
        .map((line) => line.trim()),
    ]);
    return name;
  }

  farPointer(label: string): string {
    this.#lines.set(label, [`${label}: dd 0`]);
    return label;
  }

  block(block: LabelledData): string {
    if (!this.#lines.has(block.label)) this.#lines.set(block.label, [blockLine(block)]);
    for (const datum of block.data) {
      if (typeof datum === "object" && "word" in datum && typeof datum.word === "object") this.block(datum.word);
    }
    return block.label;
  }

  /** How many paragraphs after CS it starts. */
  paragraphOf(block: LabelledData): string {
    this.#lines.set(block.label, ["align 16", blockLine(block)]);
    return `(${block.label}-$$+100h)/16`;
  }

  buffer(value: BufferArgument, bytes: number): string {
    if (value.buffer === "empty") {
      this.#bufferBytes = Math.max(this.#bufferBytes, bytes + CHUNK_BYTES);
      return "buffer";
    }
    this.#patternBytes = Math.max(this.#patternBytes, value.from + bytes, 1);
    return withOffset("pattern", value.from);
  }

  lines(): string[] {
    const repeats = Math.ceil(this.#patternBytes / PATTERN.length);
    return [
      ...[...this.#lines.values()].flat(),
      ...(repeats > 0 ? [`pattern: times ${repeats} db "${PATTERN}"`] : []),
      ...(this.#bufferBytes > 0 ? [`buffer: times ${this.#bufferBytes} db ${numeral(FILLER)}`] : []),
    ];
  }
}
