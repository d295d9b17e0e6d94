import * as z from "zod";
import type { DosFile } from "../contract/block.js";
import { refusal } from "../contract/errors.js";
import type { FormKind } from "../contract/keys/define.js";
import { KEY_LIST, REQUEST_KEYS } from "../contract/keys/index.js";
import type { Content, Request } from "../contract/request.js";
import { exactContent } from "../host/content.js";
import { readOverlayBytes } from "../host/disk-overlay.js";
import { bytesForDos, dosText } from "../host/editor-text.js";
import { decodeText, decodeUnicode } from "../support/text-file.js";
import { decodeOutput } from "../support/text.js";
import { ENDPOINTS, type Endpoint } from "./endpoints.js";
import { countValues } from "./json-body.js";

/** A plain field's text, or an upload. */
export type Part = string | Upload;

export interface Upload {
  filename: string;
  bytes: Buffer;
}

interface FieldKind {
  /** For the references. */
  sent: string;
  /** For the OpenAPI document. */
  schema: object;
  /** Makes a key's value of the parts that carry its name. `encoding` is that of uploaded text. */
  read(name: string, parts: Part[], encoding?: string): unknown;
}

const TEXT = { type: "string" };
const UPLOAD = { type: "string", format: "binary" };

const KINDS: Record<FormKind | "names" | "tar" | "disk", FieldKind> = {
  text: { sent: "text, or an upload of it", schema: TEXT, read: readText },
  keys: { sent: "text, an upload of it, or the JSON of a list with a named key", schema: TEXT, read: readKeys },
  source: { sent: "text, or an upload of it", schema: TEXT, read: readSource },
  list: {
    sent: "text, once for each item",
    schema: { type: "array", items: TEXT },
    read: (_name, parts, encoding) => parts.map((part) => textOf(part, encoding)),
  },
  names: {
    sent: "names with commas between them, or the JSON of their list",
    schema: { type: "array", items: TEXT },
    read: (name, parts) => parts.flatMap((part) => readNames(name, part)),
  },
  boolean: { sent: "`true` or `false`", schema: { type: "boolean" }, read: readJson },
  number: { sent: "a whole number", schema: { type: "integer" }, read: readJson },
  json: { sent: "its JSON", schema: TEXT, read: readJson },
  content: { sent: "text, or an upload of exact bytes", schema: UPLOAD, read: readContent },
  program: { sent: "an upload, named by its filename", schema: UPLOAD, read: readProgram },
  uploads: {
    sent: "an upload for each file, named by its filename",
    schema: { type: "array", items: UPLOAD },
    read: readUploads,
  },
  tar: {
    sent: "an upload of a tar, gzipped or not, or of a disk image, whose files go on C:",
    schema: UPLOAD,
    read: readOverlay,
  },
  disk: {
    sent: "an upload of that drive's disk image",
    schema: UPLOAD,
    read: (name, parts) => exactContent(upload(name, only(name, parts)).bytes),
  },
};

/** The field that carries each drive's image. */
export const DISK_FIELDS = { A: "drives.A", B: "drives.B", D: "drives.D" };

/** The keys that an endpoint has beside those of a request, such as the `images` of a diff. */
const ENDPOINT_KEYS = Object.values<Endpoint>(ENDPOINTS)
  .flatMap(({ request }) => Object.entries<z.ZodType>(request?.shape ?? {}))
  .filter(([name]) => !(name in REQUEST_KEYS));

/** A field for each of those keys, for a tar of files, and for each drive's image. */
export const FORM_FIELDS: ReadonlyMap<string, FieldKind> = new Map([
  ...KEY_LIST.map(([name, { form, schema }]) => [name, KINDS[form ?? kindOf(schema)]] as const),
  ...ENDPOINT_KEYS.map(([name, schema]) => [name, KINDS[kindOf(schema)]] as const),
  ["overlay", KINDS.tar],
  ...Object.values(DISK_FIELDS).map((name) => [name, KINDS.disk] as const),
]);

function kindOf(schema: z.ZodType): keyof typeof KINDS {
  if (schema instanceof z.ZodOptional) return kindOf(schema.unwrap() as z.ZodType);
  if (schema instanceof z.ZodArray && schema.element instanceof z.ZodEnum) return "names";
  const isText = (each: unknown): boolean => each instanceof z.ZodString || each instanceof z.ZodEnum;
  if (isText(schema)) return "text";
  if (schema instanceof z.ZodArray && isText(schema.element)) return "list";
  if (schema instanceof z.ZodBoolean) return "boolean";
  return schema instanceof z.ZodNumber ? "number" : "json";
}

function readText(name: string, parts: Part[], encoding?: string): string {
  return textOf(only(name, parts), encoding);
}

function readUploads(name: string, parts: Part[]): object {
  const files = new Map<string, Content>();
  for (const part of parts) {
    const file = upload(name, part);
    if (files.has(file.filename)) throw refusal(`The form has two "${name}" named "${file.filename}". Rename one.`);
    files.set(file.filename, contentOf(file));
  }
  return Object.fromEntries(files);
}

function readOverlay(name: string, parts: Part[]): Promise<DosFile[]> {
  return readOverlayBytes(upload(name, only(name, parts)).bytes);
}

/** Not converted to code page 437 here: the assembler does that, and names the line of a character that it lacks. */
function readSource(name: string, parts: Part[], encoding?: string): string {
  const part = only(name, parts);
  return typeof part === "string" ? textOf(part) : decodeText(part.bytes, part.filename, encoding);
}

/** Only a list with an object in it is taken as JSON, so that `1` and `[]` are keys to type. */
function readKeys(name: string, parts: Part[], encoding?: string): unknown {
  const text = readText(name, parts, encoding);
  const list = text.startsWith("[") && text.includes("{") ? readJson(name, [text]) : undefined;
  return Array.isArray(list) && list.some((item) => typeof item === "object") ? list : text;
}

function readNames(name: string, part: Part): unknown {
  const text = textOf(part).trim();
  return text.startsWith("[") ? readJson(name, [part]) : text.split(/\s*,\s*/);
}

function readContent(name: string, parts: Part[]): Content {
  const part = only(name, parts);
  return typeof part === "string" ? part : exactContent(part.bytes);
}

function readProgram(name: string, parts: Part[]): Request["program"] {
  const file = upload(name, only(name, parts));
  return { name: file.filename, ...exactContent(file.bytes) };
}

/** Text that is not JSON is passed on as it is, so that the key's schema words the error. */
function readJson(name: string, parts: Part[]): unknown {
  const part = only(name, parts);
  const text = typeof part === "string" ? part : decodeUnicode(part.bytes, part.filename);
  countValues(Buffer.from(text));
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** An upload is read as the command line reads a host file. */
function textOf(part: Part, encoding?: string): string {
  return typeof part === "string"
    ? part.replaceAll("\r\n", "\n")
    : decodeOutput(dosText(part.bytes, part.filename, encoding));
}

function contentOf({ filename, bytes }: Upload): { base64: string } {
  return exactContent(bytesForDos(filename, bytes));
}

function only(name: string, [part, ...others]: Part[]): Part {
  if (part === undefined || others.length) throw refusal(`The form has "${name}" more than once. Send it once.`);
  return part;
}

function upload(name: string, part: Part): Upload {
  if (typeof part !== "string") return part;
  throw refusal(`"${name}" must be an upload: the server reads no path. With curl, write -F ${name}=@FILE.`);
}
