import { bytesOf, functionOf } from "../calls/record.js";
import { partsOf, registerOf } from "../calls/registers.js";
import { ABSOLUTE, isAbsolute } from "../calls/sectors.js";
import { PSP } from "../calls/structures/psp.js";
import { DOS, PACKET_FOLLOWS } from "../calls/table/index.js";
import { EVERY_REGISTER } from "../calls/table/types.js";
import { PROGRAM_PATH, START_AX, findVisibleField, type VisibleTable } from "../calls/visible-tables.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import type { DetailedCall } from "../contract/experiment.js";
import { PROBE } from "../contract/sources.js";
import { layOut, numeral } from "../fuzz/targets/calls/probe/syntax.js";
import { FLOPPIES, type Replayed } from "../fuzz/targets/calls/replay/replay.js";
import { confirm, isPassable } from "../fuzz/targets/confirm.js";
import type { Pair } from "../fuzz/targets/pair.js";
import { describeLead, nameOf } from "../report/why-text.js";

const FN = { setVector: 0x25, exec: 0x4b00, exitCode: 0x4d };
/** Lines that leave ES:BX at a table. */
const WAYS: Record<VisibleTable, string[]> = {
  PSP: ["mov bx, 0"],
  MCB: ["mov ax, cs", "dec ax", "mov es, ax", "mov bx, 0"],
  "list of lists": ["dos 52h"],
  DPB: ["dos 32h, dl=0", "push ds", "pop es"],
  "first DPB": ["dos 52h", "les bx, [es:bx]"],
  "first SFT": ["dos 52h", "les bx, [es:bx+4]"],
  "CDS of C:": ["dos 52h", "les bx, [es:bx+16h]", "find: inc bx", 'cmp word [es:bx], "C:"', "jne find"],
};
const TO_PROGRAM_PATH = ["mov es, [2Ch]", "mov bx, -1", "next: inc bx", "cmp word [es:bx], 0", "jne next"];

/**
 * Writes a probe for what the interpreter does not replay: a table, a child, a vector, sectors, or a call whose arguments are all in
 * registers. Gives nothing unless the candidate fails it, and a right one would not.
 */
export async function writeDirectProbe(pair: Pair, difference: CallDifference): Promise<Replayed | undefined> {
  const body = bodyOf(difference);
  if (!body) return undefined;
  const name = nameOf(recordOf(difference));
  const topic = difference.fact?.name ?? difference.fields[0]?.field.name ?? "result";
  const source = [`; Which ${topic} does ${name} give?`, '%include "probe.inc"', "", ...layOut(body), ""].join("\n");
  const confirmed = await confirm(pair, { source, ...(isOnFloppy(recordOf(difference)) && { options: FLOPPIES }) });
  if (typeof confirmed !== "object" || !(await isPassable(pair, confirmed))) return undefined;
  const title = describeLead(difference);
  const slug = `${name} ${topic}`
    .toLowerCase()
    .replaceAll(/[^a-z0-9]+/g, "-")
    .replace(/-$/, "");
  return { ...confirmed, title, name: slug, cause: title };
}

function isOnFloppy(call: DetailedCall): boolean {
  if (isAbsolute(call)) return true;
  const args = Object.entries(functionOf(call).spec.args ?? {});
  return args.some(([name, kind]) => kind === "drive-or-current" && [1, 2].includes(registerOf(call.before, name)));
}

function bodyOf(difference: CallDifference): string[] | undefined {
  const { kind, fact } = difference;
  const call = recordOf(difference);
  const { number } = functionOf(call);
  if (kind === "table") {
    const lines = fieldLines(fact!.name);
    return lines && number === FN.exec ? withChild(call, lines) : lines;
  }
  if (isAbsolute(call)) return sectorLines(difference);
  if (call.interrupt !== DOS) return callLines(difference);
  if (number === FN.exec) return withChild(call, ['say "child"']);
  if (number === FN.exitCode) return withChild(call, [], registerOf(call.after ?? {}, "AL"));
  if (number !== FN.setVector) return callLines(difference);
  const al = `al=${numeral(registerOf(call.before, "AL"))}`;
  return [
    ...[`dos 35h, ${al}`, "push es", "push bx", `dos 25h, ${al}, dx=handler`, `dos 35h, ${al}`, "pop dx", "pop ds"],
    ...[
      `dos 25h, ${al}`,
      "sub bx, handler",
      "neg bx",
      "sbb bx, bx",
      'show "vector", is_wrong=bx',
      "finish",
      "handler: iret",
    ],
  ];
}

/** Two sectors go to a floppy and back, one way through DOS and the other through the BIOS. */
function sectorLines(difference: CallDifference): string[] {
  const { interrupt, before } = recordOf(difference);
  const ofBios = (fn: string, buffer: string): string[] => [
    `mov ax, ${fn}02h`,
    "mov cx, 101h",
    "mov dx, 0",
    `mov bx, ${buffer}`,
    "int 13h",
  ];
  const ofDos = (buffer: string): string[] => [
    ...(before.cx === PACKET_FOLLOWS
      ? ["mov cx, -1", "mov bx, packet", "mov [packet+8], cs", `mov word [packet+6], ${buffer}`]
      : ["mov cx, 2", "mov dx, SECTOR", `mov bx, ${buffer}`]),
    ...["mov al, 0", `int ${numeral(Number(interrupt))}`, "pop dx", 'show "transfer", cf'],
  ];
  return [
    "SECTOR equ 18",
    // A kernel may refuse a disk that it has not yet looked at, which would hide any other difference.
    ...(difference.fields[0]?.field.name === "CF" ? [] : ["dos 36h, dl=1"]),
    ...(interrupt === ABSOLUTE.read
      ? [...ofBios("3", "given"), ...ofDos("found")]
      : [...ofDos("given"), ...ofBios("2", "found")]),
    ...['show "found", first=word [found], middle=word [found+512], last=word [found+1022]', "finish"],
    ...(before.cx === PACKET_FOLLOWS ? ["packet: dw SECTOR, 0, 2, 0, 0"] : []),
    ...['given: times 512 db "1"', 'times 512 db "2"', "found: times 1024 db 0"],
  ];
}

function fieldLines(name: string): string[] | undefined {
  if (name === START_AX) return ['show "start", ax'];
  if (name === PROGRAM_PATH)
    return [...TO_PROGRAM_PATH, 'show "strings", count=[es:bx+2]', 'show_text "path", es:bx+4'];
  const found = findVisibleField(name);
  if (!found) return undefined;
  const [label, offset, bytes, kind] = found.field;
  const at = `es:bx${offset < 0 ? "-" : "+"}${numeral(Math.abs(offset))}`;
  const shown = {
    address: [`mov ax, [${at}]`, "inc ax", "cmp ax, 2", "sbb ax, ax", `show "${label}", is_missing=ax`],
    counted: [`mov cl, [${at}]`, "mov ch, 0", "add cx, 2", `show_text "${label}", ${at}, cx`],
    text: [`show_text "${label}", ${at}, ${Math.min(bytes, 12)}`],
    number: [`show_bytes "${label}", ${at}, ${bytes}`],
  };
  return [...WAYS[found.table], ...shown[kind ?? "number"]];
}

/** The probe runs itself, with the program's tail. A file tells the child from the parent. */
function withChild({ buffersBefore }: DetailedCall, child: string[], exitCode = 0): string[] {
  const tail = [...bytesOf(buffersBefore["ES:BX"])];
  const text = Buffer.from(tail).toString("latin1");
  return [
    ...["mov bp, ax", 'dos 4300h, dx="CHILD"', "mov ax, bp", "jc parent", ...child, `finish ${exitCode}`],
    ...[
      'parent: make_file "CHILD"',
      "must 4Ah, bx=1000h",
      "mov [block+4], cs",
      "mov [block+8], cs",
      "mov [block+12], cs",
    ],
    ...[`try "exec", 4B00h, dx="${PROBE}", bx=block`, "dos 4Dh", 'show "exit", ax', "finish"],
    `block: dw 0, tail, 0, ${PSP.fcbs.map((fcb) => `${numeral(fcb)}, 0`).join(", ")}`,
    `tail: db ${[tail.length, ...(/^[ !#-~]+$/.test(text) ? [`"${text}"`] : tail), 13].join(", ")}`,
  ];
}

/** Makes the call with the program's own registers, and shows the field. */
function callLines({ calls, fields: [first] }: CallDifference): string[] | undefined {
  const { interrupt, before } = recordOf({ calls });
  const { args = {}, otherArgs = {} } = functionOf(recordOf({ calls })).spec;
  const field = first?.field;
  if (!field || interrupt === "driver" || Object.keys({ ...args, ...otherArgs }).some((each) => each.includes("S:")))
    return undefined;
  const loads = ["BX", "CX", "DX", "AX"].map(
    (name) => `mov ${name.toLowerCase()}, ${numeral(registerOf(before, name))}`,
  );
  const call = [...loads, `int ${numeral(interrupt)}`];
  if (field.group === "memory" && field.place.includes(":"))
    return [
      ...call,
      `show_bytes "${field.name}", ${field.place.toLowerCase()}+${field.member.offset}, ${field.member.bytes}`,
    ];
  // What it is set to may be an address in the kernel.
  if (
    field.group === "result" &&
    [first.reference, first.candidate].includes("kept") &&
    !field.location.includes(":")
  ) {
    const name = field.location.toLowerCase();
    const compare = [`mov ax, ${name}`, "pop bx", "sub ax, bx", "neg ax", "sbb ax, ax", "neg ax"];
    return [...loads, `push ${name}`, call.at(-1)!, ...compare, `show "result", ${name}_is_set=al`];
  }
  const names = field.group === "outcome" ? ["AX"] : partsOf(field.group === "result" ? field.location : field.name);
  const shown = names.filter((name) => [...EVERY_REGISTER, "CF", "ZF"].includes(`${name}`.replace(/[HL]$/, "X")));
  return shown.length > 0 ? [...call, `show "result", ${shown.join(", ").toLowerCase()}`] : undefined;
}
