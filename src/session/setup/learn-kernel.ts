import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import { FAST_CONSOLE } from "../call-stack.js";
import { HANDLE, fileOfHandle } from "../handles.js";
import { isDos1, visibleFacts, type KernelFacts } from "../kernel-facts.js";
import { contains, memoryBlocks } from "../memory-blocks.js";
import { DosCalls, type DosResult } from "./dos-calls.js";
import type { Session } from "../session.js";

const CALL = { setDta: 0x1a00, getDta: 0x2f00, version: 0x3000, setPsp: 0x5000, getPsp: 0x5100, listOfLists: 0x5200 };
const CALL_LIMIT_MS = 200;
/** The first megabyte and the HMA. */
const REAL_MODE_BYTES = 0x10fff0;
/** No program has its PSP there. */
const MARKS = [0xf5a7, 0xf6b9] as const;
const DEVICE = { name: 10, nameBytes: 8, lastOffset: 0xffff };
/** Every version has the NUL device's header within this many bytes of the list of lists. */
const LIST_BYTES = 0x40;
const MAX_DEVICES = 256;

/** Asks the kernel about itself. That leaves it unfit for use, so do it in `Session.withRollback`. */
export function learnKernel(session: Session): KernelFacts {
  const { memory } = session.machine;
  const facts = visibleFacts(session.machine);
  const dos = new DosCalls(session, CALL_LIMIT_MS);
  const ask = (ax: number, bx = 0): DosResult | undefined => dos.call({ ax, bx, es: 0 });
  const version = ask(CALL.version);
  if (version) facts.version = { major: version.ax & 0xff, minor: version.ax >> 8 };
  const list = isDos1(facts) ? undefined : ask(CALL.listOfLists);
  if (!list) return facts;
  const { es: segment, bx: offset } = list;
  const firstBlock = memory.word(linear(segment, offset) - 2);
  if (linear(segment, offset) > 0 && memoryBlocks(memory, firstBlock).length > 0) {
    Object.assign(facts, { listOfLists: { segment, offset }, firstBlock });
    if (isHooked(memory, linear(segment, offset), firstBlock)) delete facts.consoleHandler;
  }
  const psp = ask(CALL.getPsp)?.bx;
  if (psp === undefined) return facts;
  const files = Object.values(HANDLE).map((handle) => fileOfHandle(memory, psp, handle));
  if (!files.every((file) => file !== undefined)) return facts;
  facts.consoleFiles = files;
  facts.pspVariable = findVariable(memory, { set: (mark) => ask(CALL.setPsp, mark), get: () => ask(CALL.getPsp)?.bx });
  facts.transferAreaVariable = findTransferAreaVariable(dos);
  return facts;
}

/** Has DOS store a mark there, and tries each place that then holds it: DOS must give back what we put in its stead. */
function findVariable(
  memory: GuestMemory,
  { set, get }: { set(mark: number): void; get(): number | undefined },
): number | undefined {
  const [stored, planted] = MARKS;
  const before = memory.read(0, REAL_MODE_BYTES);
  set(stored);
  const after = memory.read(0, REAL_MODE_BYTES);
  const mark = Uint8Array.of(stored & 0xff, stored >> 8);
  for (let at = after.indexOf(mark); at >= 0; at = after.indexOf(mark, at + 1)) {
    if (before.readUInt16LE(at) === stored) continue;
    memory.setWord(at, planted);
    if (get() === planted) return at;
  }
  return undefined;
}

function findTransferAreaVariable(dos: DosCalls): number | undefined {
  const { memory } = dos.session.machine;
  const ds = MARKS[0] - 1;
  const found = findVariable(memory, {
    set: (dx) => dos.call({ ax: CALL.setDta, ds, dx }),
    get: () => dos.call({ ax: CALL.getDta, bx: 0 })?.bx,
  });
  return found !== undefined && memory.word(found + 2) === ds ? found : undefined;
}

/** Whether INT 29h leads to something that was loaded after the kernel, and is not the console driver. */
function isHooked(memory: GuestMemory, listOfLists: number, firstBlock: number): boolean {
  const handler = memory.pointer(4 * FAST_CONSOLE);
  if (!contains(memoryBlocks(memory, firstBlock), handler)) return false;
  const nul = memory.read(listOfLists, LIST_BYTES).indexOf("NUL     ");
  if (nul < 0) return false;
  let device = listOfLists + nul - DEVICE.name;
  for (let count = 0; count < MAX_DEVICES && memory.word(device) !== DEVICE.lastOffset; count++) {
    const segment = memory.word(device + 2);
    device = memory.pointer(device);
    const name = memory.read(device + DEVICE.name, DEVICE.nameBytes).toString("latin1");
    if (name === "CON     ") return segment !== memory.word(4 * FAST_CONSOLE + 2);
  }
  return false;
}
