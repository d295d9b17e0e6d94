import type { CodeRun, SymbolTable, TableSection } from "./table.js";

const COM_ORIGIN = 0x100;
const EXE = { signature: "MZ", headerParagraphs: 8, minBytes: 0x1c };
/** A linker may round its output up to a paragraph. */
const PADDING = 15;

/**
 * Gives a map the bytes of the file that it describes. That file holds all of the map's code, and no more than its
 * sections: one that was packed or wrapped after linking does not.
 */
export function withBytesOf(table: SymbolTable, files: [path: string, bytes: Buffer][]): SymbolTable {
  const { sections = [], code } = table;
  if (code.length > 0 || sections.length === 0) return table;
  const endOf = (some: TableSection[]): number =>
    some.reduce((end, { start, length }) => Math.max(end, start + length), 0);
  for (const [path, file] of files) {
    const isExe = file.length >= EXE.minBytes && file.toString("latin1", 0, 2) === EXE.signature;
    const image = isExe ? file.subarray(16 * file.readUInt16LE(EXE.headerParagraphs)) : file;
    const origin = table.origin ?? (!isExe && /\.COM$/i.test(path) ? COM_ORIGIN : 0);
    const end = origin + image.length;
    if (end < endOf(sections.filter(({ isData }) => !isData)) || end > endOf(sections) + PADDING) continue;
    const runs = sections.map(({ segment, section, offset, start, length }): CodeRun => {
      const skipped = Math.max(0, origin - start, -offset);
      const bytes = image.subarray(start + skipped - origin, Math.max(0, start + length - origin));
      return { segment, section, offset: offset + skipped, bytes };
    });
    return { ...table, code: runs.filter(({ bytes }) => bytes.length > 0) };
  }
  return table;
}
