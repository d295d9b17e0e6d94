import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { linearOffset, parseSymbolFiles, type SymbolTable } from "../../src/observe/symbols/index.js";
import { exact, testOracle } from "../support/guests.js";

// listings/ has two sources, the listings that MASM 5.10, MASM 6.11 and JWasm 2.21 made of them, and the map of LINK /M.
// All three gave this program.
const HEADER = Buffer.from("4d5a88000100010002001100ffff070000010000000000001c00000001000000", "hex");
const IMAGE = Buffer.concat([
  Buffer.from("b802008ed8e80b00268b5d02fafbe80f00eb08ba0a00b409cd21c3b8004ccd21b90100f3acff064600c3", "hex"),
  Buffer.from("a string that takes several rows$"),
  Buffer.alloc(20, 1),
  Buffer.from("785634120300003312", "hex"),
]);

const oracle = await testOracle();
const read = (path: string): string => readFileSync(new URL(`listings/${path}`, import.meta.url), "latin1");
const places = ({ symbols }: SymbolTable): string[] =>
  symbols.map(({ name, segment, offset }) => `${name.toLowerCase()} ${segment}:${offset.toString(16)}`).sort();

describe.each(["masm5", "masm6", "jwasm"])("the listings of %s", (assembler) => {
  const [main, tally] = [read(`${assembler}/MAIN.LST`), read(`${assembler}/TALLY.LST`)];
  const symbols = { "MAIN.LST": main, "TALLY.LST": tally, "MAIN.MAP": read("MAIN.MAP") };
  const linked = () => parseSymbolFiles(Object.entries(symbols).map(([name, text]) => ({ name, text })));

  test("are placed by the linker's map, with the labels that are not public", () => {
    expect(linked().map(({ names }) => names)).toEqual([["MAIN.MAP", "MAIN.LST", "TALLY.LST"]]);
    expect(places(linked()[0]!.table)).toEqual([
      ...["a_label_with_a_long_name_to_it 0:25", "calls 2:46", "done 0:1b", "greet 0:13", "hello 2:a"],
      ...["part 0:c", "room 2:2b", "start 0:0", "tally 0:20", "total 2:43"],
    ]);
  });

  test("give no names to a part of a segment that no public places", () => {
    const files = Object.entries({ ...symbols, "MAIN.MAP": symbols["MAIN.MAP"].replaceAll(/.*total.*/g, "") });
    const { table } = parseSymbolFiles(files.map(([name, text]) => ({ name, text })))[0]!;
    expect(places(table).filter((place) => place.includes(" 2:"))).toEqual(["calls 2:46"]);
  });

  test("give bytes that the program holds, and each of its bytes one line of a listing", () => {
    const { code, lines } = linked()[0]!.table;
    const held = code.map((run) => IMAGE.subarray(linearOffset(run)).subarray(0, run.bytes.length));
    expect(held).toEqual(code.map(({ bytes }) => bytes));
    expect(Buffer.concat(held).length).toBeGreaterThan(50);
    const linesAt = (at: number) =>
      lines.filter((line) => at >= linearOffset(line) && at < linearOffset(line) + line.length);
    const PADDING = 0x65;
    expect([...IMAGE.keys()].filter((at) => linesAt(at).length !== 1)).toEqual([PADDING]);
    expect(tally.split("\n")[linesAt(0x27)[0]!.line - 1]).toContain("inc     calls");
  });

  test("are refused without their tables", () => {
    const text = tally.split("Segments and Groups")[0]!;
    expect(() => parseSymbolFiles([{ name: "A.LST", text }])).toThrow('"A.LST" names no symbols');
  });

  test("give stops and dumps", async () => {
    const { stops, caveats } = await oracle.run({
      files: { "P.EXE": exact([...HEADER, ...IMAGE]) },
      commands: ["P"],
      symbols,
      debug: { break: ["done"], dump: ["calls+2"] },
    });
    expect(stops).toMatchObject([{ source: expect.stringMatching(/^MAIN.LST:/), dumps: [{ hex: "3412" }] }]);
    expect(caveats).toEqual([]);
  });

  test("are laid out as whole programs if there is no map, but data is not if it depends on other files", () => {
    const alone = (text: string): string[] => places(parseSymbolFiles([{ name: "A.LST", text }])[0]!.table);
    expect(alone(tally)).toEqual(["a_label_with_a_long_name_to_it 0:5", "calls 0:a", "tally 0:0"]);
    expect(alone(main)).toEqual(["done 0:1b", "greet 0:13", "part 0:c", "start 0:0"]);
  });
});
