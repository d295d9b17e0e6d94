import { Piscina } from "piscina";
import { unpack, type Packed } from "../workers/slices.js";
import { replyWith, transferablesOf } from "../workers/thread-reply.js";
import { doWork, type HeavyWork } from "./heavy-work.js";

/** The entry of a thread of the `Offloader`. */
export default async function work({
  name,
  args,
}: {
  name: keyof HeavyWork;
  args: Packed<unknown[]>;
}): Promise<unknown> {
  const reply = await replyWith(async () => doWork(name, await unpack(args)));
  const moved = { [Piscina.transferableSymbol]: transferablesOf(reply), [Piscina.valueSymbol]: reply };
  // Piscina's types give those two symbols no identity.
  return Piscina.move(moved as unknown as Parameters<typeof Piscina.move>[0]);
}
