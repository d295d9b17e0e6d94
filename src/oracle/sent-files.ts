import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { tooLarge } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import { PART_LIMITS } from "../contract/parts.js";
import { sha256 } from "../support/hash.js";

/** The request keys whose members are files or disks. */
const FILE_KEYS = ["bootFiles", "files", "symbols", "drives"];
const MAX_RESENDS = 32;

interface SentFile {
  id: string;
  /** Whether a server has said that it keeps it. */
  isKept: boolean;
  misses: number;
  /** So many more calls carry it all the same. */
  resends: number;
}

/** A piece of a body's JSON. */
export interface Part {
  bytes: Buffer;
  file?: SentFile;
}

export interface Payload {
  bytes: Buffer;
  /** The value of `PARTS_HEADER`, if the body has files. */
  parts?: string;
}

/** The files that one client has sent: see `PARTS_HEADER`. */
export class SentFiles {
  readonly #byHash = new LRUCache<string, SentFile>({ max: PART_LIMITS.keptFiles });

  /** Gives the body's JSON, with each of its largest files as a part of its own. */
  split(body: object): Part[] {
    const marker = randomUUID();
    const holders = new Set<unknown>();
    const files: Buffer[] = [];
    const json = JSON.stringify(body, function (this: unknown, key, value: unknown) {
      if (FILE_KEYS.includes(key)) holders.add(value);
      const text = holders.has(this) ? (JSON.stringify(value) ?? "") : "";
      return text.length < PART_LIMITS.leastBytes ? value : (files.push(Buffer.from(text)), marker);
    });
    const largest = new Set(files.toSorted((a, b) => b.length - a.length).slice(0, PART_LIMITS.files));
    const parts = json.split(`"${marker}"`).flatMap((text, index): Part[] => {
      const bytes = files[index];
      const file = bytes && largest.has(bytes) ? this.#fileOf(bytes) : undefined;
      return [{ bytes: Buffer.from(text) }, ...(bytes ? [{ bytes, file }] : [])];
    });
    const length = parts.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (length <= LIMITS.bodyBytes) return parts;
    throw tooLarge(`The request of ${length} bytes is over the limit of ${LIMITS.bodyBytes}. Send fewer files.`);
  }

  #fileOf(bytes: Buffer): SentFile {
    const hash = sha256(bytes);
    const file = this.#byHash.get(hash) ?? { id: randomUUID(), isKept: false, misses: 0, resends: 0 };
    this.#byHash.set(hash, file);
    return file;
  }
}

/** Leaves out the files that the server should have, unless `isWhole`. */
export function payloadOf(parts: Part[], isWhole: boolean): Payload {
  const carried = new Set<SentFile>();
  const chunks: Buffer[] = [];
  const items: (string | number)[] = [];
  for (const { bytes, file } of parts) {
    if (!file) {
      chunks.push(bytes);
      items.push(bytes.length + (typeof items.at(-1) === "number" ? (items.pop() as number) : 0));
    } else if (file.isKept && (carried.has(file) || (!isWhole && file.resends === 0))) {
      items.push(file.id);
    } else {
      if (!isWhole && file.resends > 0) file.resends--;
      carried.add(file);
      chunks.push(bytes);
      items.push(`${file.id}=${bytes.length}`);
    }
  }
  return { bytes: Buffer.concat(chunks), ...(items.length > 1 && { parts: items.join() }) };
}

export function noteKept(parts: Part[]): void {
  for (const { file } of parts) if (file) file.isKept = true;
}

/**
 * Behind a load balancer the second try goes to another replica than the one that lacked a file, and under round robin
 * it may do so for ever. So the next calls carry the file too, twice as many after each miss.
 */
export function noteMissing(parts: Part[], ids: string[]): void {
  for (const file of new Set(parts.map((part) => part.file))) {
    if (file && ids.includes(file.id) && file.resends === 0) file.resends = Math.min(2 ** ++file.misses, MAX_RESENDS);
  }
}
