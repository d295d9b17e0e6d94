import type { Request } from "../src/contract/request.js";
import type { Transcript } from "../src/contract/transcript.js";
import { Engine } from "../src/engine/engine.js";
import { perform } from "../src/workers/task.js";
import { loopSource } from "./computation.js";
import { expectEqual, faster, interleave, type Row } from "./measure.js";
import type { Setting } from "./setting.js";

const WALL_CLOCK_MS = 120_000;

/** The same calls on this thread, with our interpreter and with v86's alone. Nothing is compiled. */
export async function interpreter({ disk, rename, assemble, folder }: Setting): Promise<Row[]> {
  const cache = folder("interpreter");
  const [ours, theirs] = [true, false].map((commonPath) => new Engine({ cache, jit: false, commonPath }));
  const loop = { ...(await assemble(loopSource("16-bit"))), timeLimitMs: 60_000 };
  const compare = async (work: string, run: Request, turns: { rounds: number; warmUp: number }): Promise<Row> => {
    let first: string | undefined;
    const ask = (engine: Engine) => async (): Promise<void> => {
      const { digest } = (await perform(engine, { run, disk, wallClockMs: WALL_CLOCK_MS }, () => false)) as Transcript;
      expectEqual("An interpreter", digest, (first ??= digest));
    };
    const times = await interleave({ ours: ask(ours!), theirs: ask(theirs!) }, turns);
    return faster(`${work}, our interpreter against v86's`, times.ours, times.theirs, 1);
  };
  return [
    await compare("the assembled rename probe", rename, { rounds: 200, warmUp: 200 }),
    await compare("500 million 16-bit instructions", loop, { rounds: 3, warmUp: 0 }),
  ];
}
