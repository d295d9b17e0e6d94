import type { Request } from "../../../src/contract/request.js";
import { PRODUCTS, type Product } from "../../media/find.js";

/** A real program at work: the disks that it comes on, and a case that FreeDOS passes until a bug is planted in it. */
export interface Job {
  product: Product;
  /** The files of the disks that it needs. */
  files: RegExp;
  lines: string[];
  options?: Request & { masks?: string[] };
}

const product = (title: string, kb: number, date: RegExp, file: string): Product => ({
  title,
  size: kb * 1024,
  date,
  files: [file],
});
const MASM = product("MASM 4.0", 360, /^1985-10-16/, "MASM.EXE");
const NORTON = product("Norton Utilities 4.0", 360, /^1987-05-15/, "FF.EXE");
const DOS_TOOLS = product("MS-DOS 3.3", 360, /^198[78]/, "GWBASIC.EXE");

const LETTER = "Dear reader,\r\nthis line is here to fill a sector or two.\r\n".repeat(30);
const TREE = { "ZED.TXT": LETTER, "ALPHA.TXT": "a", "SUB\\MID.TXT": "a needle", "SUB\\LAST.DOC": LETTER };
const FLOPPY = { A: { size: "360K", files: TREE } };
const moduleOf = (name: string): string => `c segment\r\npublic ${name}\r\n${name} db 700 dup (7)\r\nc ends\r\nend\r\n`;

const BASIC = `10 MKDIR "WORK": CHDIR "WORK": OPEN "O", 1, "A.TXT": PRINT #1, "one": CLOSE
20 OPEN "A", 1, "A.TXT": PRINT #1, DATE$: CLOSE: NAME "A.TXT" AS "B.TXT"
30 OPEN "R", 1, "R.DAT", 16: FIELD 1, 16 AS F$: FOR I = 1 TO 9: LSET F$ = STR$(I): PUT 1, I: NEXT
40 GET 1, 4: PRINT F$; LOF(1): CLOSE: KILL "R.DAT": CHDIR "..": MKDIR "GONE": RMDIR "GONE": SYSTEM
`;
const PASCAL = `uses Dos; var f: text; s: string; r: SearchRec; a: word;
begin
  assign(f, 'OUT.TXT'); rewrite(f); writeln(f, 6 * 7); close(f); append(f); writeln(f, 'more'); close(f);
  SetFAttr(f, ReadOnly); GetFAttr(f, a); FindFirst('OUT.*', AnyFile, r); GetDir(0, s);
  writeln(a, ' ', r.name, ' ', r.size, ' ', s, ' ', ParamStr(0))
end.
`;
const crlf = (text: string): string => text.replaceAll("\n", "\r\n");

export const JOBS = {
  wordstar: {
    product: PRODUCTS.wordstar4,
    files: /^WS/,
    lines: ["WS"],
    options: { files: { "OUT.TXT": LETTER }, input: ["dOUT.TXT\nTyped", { key: "Ctrl+K" }, "xx"] },
  },
  word: {
    product: product("Word 3.1", 360, /^1986-10/, "MW.PGM"),
    files: /^(WORD.COM|MW)/,
    lines: ["WORD LETTER.DOC"],
    options: { files: { "LETTER.DOC": LETTER }, input: ["Typed", { key: "Escape" }, "ts\n", { key: "Escape" }, "q"] },
  },
  lotus: {
    product: PRODUCTS.lotus1a,
    files: /^123\.|\.DRV$/,
    lines: ["123"],
    options: {
      drives: { A: { size: "360K" }, B: { size: "360K" } },
      input: [" 6", { key: "Down" }, "+A1*7\n/fsSHEET\n/wey/frSHEET\n/pfOUT\nrA1..A2\ngq/qy"],
    },
  },
  wordstar3: {
    product: product("WordStar 3.3", 160, /^1983/, "WSOVLY1.OVR"),
    files: /^WS/,
    lines: ["WS OUT.TXT"],
    options: { files: { "OUT.TXT": LETTER }, input: ["Typed", { key: "Ctrl+K" }, "x"] },
  },
  c: {
    product: { ...PRODUCTS.c5, files: [...PRODUCTS.c5.files, "LINK.EXE"] },
    files: /^(CL|C[123]|C23)\.|^(LINK.EXE|SLIBCR.LIB|LIBH.LIB)$/,
    lines: ["CL /c /Zl JOB.C", "LINK JOB,,,SLIBCR+LIBH;", "JOB"],
    options: { files: { "JOB.C": 'main() { return write(creat("OUT.TXT", 0200), "compiled", 8) - 8; }\r\n' } },
  },
  masm: {
    product: MASM,
    files: /^(MASM|LINK|EXEPACK|COUNT)\./,
    lines: ["MASM COUNT,,COUNT;", "LINK COUNT;", "EXEPACK COUNT.EXE PACKED.EXE"],
    options: { masks: ["[0-9]+ Bytes symbol space free", "[0-9]+:[0-9]+:[0-9]+"] },
  },
  lib: {
    product: MASM,
    files: /^(MASM|LIB)\./,
    lines: ["MASM ONE;", "MASM TWO;", "LIB BOTH+ONE;", "LIB BOTH+TWO,BOTH.LST;"],
    options: { files: { "ONE.ASM": moduleOf("one"), "TWO.ASM": moduleOf("two") }, masks: ["[0-9]+ Bytes symbol"] },
  },
  pascal: {
    product: product("Turbo Pascal 5.5", 360, /^1989-05-02/, "TPC.EXE"),
    files: /^(TPC.EXE|TURBO.TPL)$/,
    lines: ["TPC /Q JOB", "JOB"],
    options: { files: { "JOB.PAS": crlf(PASCAL) }, masks: ["[0-9.]+ seconds, "] },
  },
  unzip: { product: PRODUCTS.pascal6, files: /^(UNZIP.EXE|TURBO.ZIP)$/, lines: ["UNZIP TURBO.ZIP TURBO.TPL"] },
  basic: {
    product: DOS_TOOLS,
    files: /^GWBASIC/,
    lines: ["GWBASIC JOB"],
    options: { files: { "JOB.BAS": crlf(BASIC) } },
  },
  find: {
    product: NORTON,
    files: /^(FF|FA|FS)\.EXE/,
    lines: ["FF A:*.TXT", "FA A:\\ZED.TXT /R+", "FS A:\\*.*"],
    options: { drives: FLOPPY },
  },
  disk: {
    product: product("Norton Utilities 4.5", 360, /^198[89]/, "DT.EXE"),
    files: /^DT\.EXE/,
    lines: ["DT A: /D"],
    options: { drives: FLOPPY },
  },
} satisfies Record<string, Job>;
