import type { MarkOptions } from "../src/contract/marks.js";
import type { Request } from "../src/contract/request.js";
import type { Transcript } from "../src/contract/transcript.js";
import { Engine } from "../src/engine/engine.js";
import { perform } from "../src/workers/task.js";
import { loopSource } from "./computation.js";
import { atMost, expectEqual, type Row } from "./measure.js";
import type { Setting } from "./setting.js";

const WALL_CLOCK_MS = 120_000;
const GOAL = 1.3;

/** The same calls on this thread, with the emulator's marks and without, in CPU time. Nothing is compiled. */
export async function coverage({ disk, rename, assemble, folder }: Setting): Promise<Row[]> {
  const engine = new Engine({ cache: folder("coverage"), jit: false });
  const loop = { ...(await assemble(loopSource("16-bit"))), timeLimitMs: 60_000 };
  const compare = async (work: string, run: Request, rounds: number, warmUp: number): Promise<Row> => {
    let first: string | undefined;
    const cpuMs = async (marks?: MarkOptions): Promise<number> => {
      const before = process.cpuUsage();
      const transcript = await perform(engine, { run, disk, marks, wallClockMs: WALL_CLOCK_MS }, () => false);
      const { user, system } = process.cpuUsage(before);
      const { digest } = transcript as Transcript;
      expectEqual("A marked run", digest, (first ??= digest));
      return (user + system) / 1000;
    };
    let [marked, plain] = [0, 0];
    for (let round = -warmUp; round < rounds; round++) {
      if (round === 0) marked = plain = 0;
      marked += await cpuMs({ from: "program" });
      plain += await cpuMs();
    }
    return atMost(`${work}, with coverage against without`, marked / rounds, plain / rounds, GOAL);
  };
  return [
    await compare("the assembled rename probe", rename, 300, 300),
    await compare("500 million 16-bit instructions", loop, 3, 1),
  ];
}
