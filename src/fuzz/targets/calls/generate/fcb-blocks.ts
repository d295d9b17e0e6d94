import { fcbStart, filler, type Datum, type LabelledData } from "../case.js";
import { EXTENDED_FCB, FCB } from "../../../../calls/structures/fcb.js";

export interface FcbParts {
  /** A name as in a path, such as `FILE2.TXT`. It is padded, and not otherwise changed. */
  name: string;
  drive?: number;
  /** Makes it an extended FCB. */
  attributes?: number;
  newName?: string;
  about?: string;
  /** Has a pattern where a program would have zeros. */
  isFilled?: boolean;
}

const NAME_BYTES = 11;
const BEFORE_NEW_NAME = 5;

export function fcbBlock(label: string, parts: FcbParts): LabelledData {
  const { name, drive = 0, attributes, newName, about, isFilled } = parts;
  const rest = (bytes: number): Datum => (isFilled ? filler(bytes) : { zeros: bytes });
  const extension = attributes === undefined ? [] : [EXTENDED_FCB.mark, { zeros: 5 }, attributes];
  const second = newName === undefined ? [] : [rest(BEFORE_NEW_NAME), padded(newName)];
  const used = 1 + NAME_BYTES + (newName === undefined ? 0 : BEFORE_NEW_NAME + NAME_BYTES);
  return { label, data: [...extension, drive, padded(name), ...second, rest(FCB.bytes - used)], about };
}

/** Gives nothing for a block that `fcbBlock` has not made. */
export function partsOfFcb(block: LabelledData): FcbParts | undefined {
  const isExtended = fcbStart(block) > 0;
  const [drive, name, rest, newName] = block.data.slice(isExtended ? 3 : 0);
  if (typeof drive !== "number" || typeof name !== "string" || name.length !== NAME_BYTES) return undefined;
  return {
    name: unpadded(name),
    drive,
    attributes: isExtended ? Number(block.data[2]) : undefined,
    newName: typeof newName === "string" ? unpadded(newName) : undefined,
    about: block.about,
    isFilled: typeof rest === "string",
  };
}

export function pathOfFcb(block: LabelledData): string | undefined {
  return partsOfFcb(block)?.name;
}

function padded(name: string): string {
  const [stem = "", extension = ""] = name.split(".");
  return stem.padEnd(8).slice(0, 8) + extension.padEnd(3).slice(0, 3);
}

function unpadded(name: string): string {
  return `${name.slice(0, 8).trimEnd()}.${name.slice(8).trimEnd()}`.replace(/\.$/, "");
}
