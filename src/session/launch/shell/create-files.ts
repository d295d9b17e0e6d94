import type { DosFile } from "../../../contract/block.js";
import { linear } from "../../../machine/registers.js";
import { encodeCp437 } from "../../../support/text.js";
import { borrowMemory } from "../../memory-blocks.js";
import type { DosCalls, DosResult } from "../../setup/dos-calls.js";
import { packedTime, rewindClock } from "../../setup/clock.js";
import { noMemory, notCreated, notWritten } from "./create-errors.js";
import type { ShellFacts } from "./facts.js";

const CALL = {
  makeFolder: 0x3900,
  create: 0x3c00,
  open: 0x3d01,
  close: 0x3e00,
  write: 0x4000,
  getAttributes: 0x4300,
  setTime: 0x5701,
};
const DIRECTORY = 0x10;
const CHUNK_BYTES = 0x8000;
const PATH_BYTES = 256;

/**
 * Has DOS itself create the files. Editing the disk under it would leave its buffers and its free count stale. To
 * `open` a file that is there and write over it spares DOS a search of the FAT. It gives up at a `fault` of `dos`.
 */
export function createFiles(
  dos: DosCalls,
  facts: ShellFacts,
  files: DosFile[],
  how: "create" | "open" = "create",
): void {
  if (files.length === 0) return;
  const { machine } = dos.session;
  const { date, time } = packedTime(facts.clock.text);
  const largest = files.reduce((most, { bytes }) => Math.max(most, bytes.length), PATH_BYTES);
  const root = `${machine.drives.description.bootDrive}:\\`;
  const folders = new Set<string>();
  const hasMemory = borrowMemory(machine.memory, facts.kernel.firstBlock, Math.min(largest, CHUNK_BYTES), (ds) => {
    const callWith = (
      bytes: Uint8Array,
      registers: { ax: number; bx?: number; cx?: number },
    ): DosResult | undefined => {
      rewindClock(machine, facts.clock);
      machine.memory.write(linear(ds, 0), bytes);
      return dos.call({ ...registers, ds, dx: 0 });
    };
    const named = (path: string): Uint8Array => encodeCp437(`${root}${path}\0`, `The name "${path}"`);

    for (const { path, bytes } of files) {
      let failedFolder: { call: number; result: DosResult } | undefined;
      for (const { index } of path.matchAll(/\\/g)) {
        const folder = path.slice(0, index);
        if (folders.has(folder)) continue;
        folders.add(folder);
        // It may be there already. If it cannot be made, neither can the file.
        const result = callWith(named(folder), { ax: CALL.makeFolder });
        if (!result) return;
        failedFolder = result.carry ? { call: CALL.makeFolder, result } : undefined;
      }
      if (path.endsWith("\\")) {
        const result = callWith(named(path.slice(0, -1)), { ax: CALL.getAttributes });
        if (!result) return;
        if (!result.carry && result.cx & DIRECTORY) continue;
        throw notCreated(machine, path, { call: CALL.getAttributes, result }, failedFolder);
      }
      const opened = callWith(named(path), { ax: CALL[how], cx: 0 });
      if (!opened) return;
      if (opened.carry) throw notCreated(machine, path, { call: CALL[how], result: opened }, failedFolder);
      for (let done = 0; done < bytes.length; done += CHUNK_BYTES) {
        const chunk = bytes.subarray(done, done + CHUNK_BYTES);
        const result = callWith(chunk, { ax: CALL.write, bx: opened.ax, cx: chunk.length });
        if (!result) return;
        if (result.carry || result.ax !== chunk.length)
          throw notWritten(machine, files, path, { call: CALL.write, result });
      }
      dos.call({ ax: CALL.setTime, bx: opened.ax, cx: time, dx: date });
      const closed = dos.call({ ax: CALL.close, bx: opened.ax });
      if (!closed) return;
      if (closed.carry) throw notWritten(machine, [], path, { call: CALL.close, result: closed });
    }
  });
  if (!hasMemory) throw noMemory(facts.kernel);
}
