import { expect, test } from "vitest";
import { compareScreens } from "../../src/compare/screen-cells.js";
import { DETAIL_LIMITS } from "../../src/contract/case-details.js";
import type { CheckReport } from "../../src/contract/check.js";
import { checkPage } from "../../src/report/html/check-page.js";
import { cutAnswers } from "../../src/suite/details/cut.js";
import { acceptCase, formatCheck, loadSuite } from "../../src/suite/index.js";
import { breakCandidate, check, enterProject, oracle, record, write } from "../suite/support/project.js";

/** Draws a pixel whose colour is the verify flag, in the third cell of the second row. */
const DRAWS = `org 100h
mov ax, 13h
int 10h
mov ah, 54h
int 21h
push 0A000h
pop es
mov [es:9 * 320 + 17], al
mov ah, 4Ch
int 21h
`;

function statusesOf(report: CheckReport): Record<string, string> {
  const cells = checkPage(report).areas.flatMap(({ functions }) => functions);
  return Object.fromEntries(cells.map((cell) => [cell.function, cell.status]));
}

test("a function passes, fails or differs on purpose by the cases that call it, even one that only prints", async () => {
  await enterProject();
  expect(statusesOf(await check({ details: true }))).toMatchObject({
    "54h": "passing",
    "09h": "passing",
    "56h": "unasked",
  });
  await breakCandidate();
  const red = await check({ details: true });
  expect(statusesOf(red)).toMatchObject({ "54h": "failing", "09h": "unproven" });
  expect(formatCheck(red)).toContain(checkPage(red).causes[0]!.heading);
  await acceptCase(oracle, loadSuite("suite"), "verify.asm", { why: "Seven is luckier." });
  expect(statusesOf(await check({ details: true }))).toMatchObject({ "54h": "accepted", "09h": "passing" });
});

test("details change no verdict, and mark the cells that differ in text and in graphics", async () => {
  await enterProject();
  write({ "suite/verify.case.json": '{"screen":true}' });
  write({ "suite/draws.asm": DRAWS, "suite/draws.case.json": '{"screenshot":true}' });
  await record();
  await breakCandidate();
  const { results } = await check({ details: true });
  expect(results.map(({ details, ...result }) => result)).toEqual((await check()).results);
  const [draws, hello, verify] = results.map(({ details }) => details);
  expect(draws?.screens).toMatchObject([{ columns: 40, rows: 25, marks: [[1, 2, 1]] }]);
  expect(verify?.screens).toMatchObject([{ columns: 80, rows: 25, marks: [[0, "verify=".length, 1]] }]);
  expect(verify?.answers).toEqual({
    reference: expect.stringContaining("verify=0"),
    candidate: expect.stringContaining("verify=7"),
  });
  expect(hello).toEqual(expect.objectContaining({ source: "@ECHO hello" }));
});

test("each checkpoint is a pair of screens, and of too many, those that differ are kept", async () => {
  await enterProject();
  const early = Array.from({ length: DETAIL_LIMITS.screens }, (_, at) => ({ checkpoint: `early ${at}` }));
  const input = [...early, "x", { checkpoint: "drawn" }, "x"];
  const key = "mov ah, 0\nint 16h\n";
  const source = DRAWS.replace("mov ax, 13h", `${key}$&`).replace("mov ah, 4Ch", `${key}$&`);
  write({ "suite/draws.asm": source, "suite/draws.case.json": JSON.stringify({ input }) });
  await record();
  await breakCandidate();
  const { screens = [] } = (await check({ details: true, filter: "draws" })).results[0]!.details!;
  expect(screens).toHaveLength(DETAIL_LIMITS.screens);
  expect(screens[0]).toMatchObject({ name: "Checkpoint: early 0", marks: [] });
  expect(screens.at(-1)).toMatchObject({ name: "Checkpoint: drawn", marks: [[1, 2, 1]] });
});

test("a row that the masks make equal has no mark", () => {
  const [a, b] = [{ lines: ["12 free", "abc"] }, { lines: ["34 free", "axx"] }];
  const masked = [a, b].map(({ lines }) => ({ lines: ["free", lines[1]!] }));
  expect(compareScreens(a, b, masked).marks).toEqual([[1, 1, 2]]);
});

test("a cell that differs only in colour has a mark, but a blank shows only its background", async () => {
  await enterProject();
  // The verify flag is the colour of "a" and of the blank after it, and then the background of one more blank.
  const source = `org 100h\nmov ax, 3\nint 10h\nmov ah, 54h\nint 21h\npush 0B800h\npop es\nmov ah, al\nmov al, "a"
    mov [es:160], ax\nmov [es:163], ah\nshl ah, 4\nmov [es:167], ah\nmov ah, 0\nint 16h\nret`;
  write({ "suite/draws.asm": source, "suite/draws.case.json": '{"input":[{"checkpoint":"drawn"},"x"]}' });
  await record();
  await breakCandidate();
  const { screens } = (await check({ details: true, filter: "draws" })).results[0]!.details!;
  const marks = [
    [1, 0, 1],
    [1, 3, 1],
  ];
  expect(screens![0]).toMatchObject({ marks, candidate: { colors: [{ row: 1, column: 3, attribute: 0x77 }, {}] } });
});

test("a long answer is cut around its first difference", () => {
  const long = (middle: string): string => "a\n".repeat(100_000) + middle + "z\n".repeat(100_000);
  const { reference, candidate } = cutAnswers(long("left"), long("right"))!;
  expect([reference, candidate]).toEqual([expect.stringContaining("a\nleftz"), expect.stringContaining("a\nrightz")]);
  expect(reference.length).toBeLessThan(DETAIL_LIMITS.text + 100);
});
