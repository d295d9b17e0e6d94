import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setImmediate, setTimeout } from "node:timers/promises";
import { HAS_PROCESS_GROUPS, killGroup, whenEnded, type ProcessEnd } from "./process-group.js";

/**
 * Reads the id of a process group, and ends the group if its input ends without a second line. SIGTERM comes first, so
 * that the group can end groups of its own.
 */
const WATCHDOG = 'read id && { read line || { kill -s TERM -- "-$id" && { sleep 0.3; kill -s KILL -- "-$id"; }; }; }';
/** A daemon may hold the pipes open for ever. */
const DRAIN_MS = 200;

export interface Supervision {
  /** Takes standard output and standard error. */
  write(bytes: Buffer): void;
  /** How much of the start of the output is kept, and as much of its end. */
  keptBytes: number;
  /** Leaves what the process started running, if it ends by itself. */
  keepDaemons?: boolean;
  signal?: AbortSignal;
}

interface Watched {
  child: ChildProcess;
  endGroup(): Promise<unknown>;
  dismiss(): void;
}

/**
 * Starts the leader of a process group, and waits for it. The group is ended by `signal`, and when this process dies in
 * any way.
 */
export async function supervise(start: () => ChildProcess, supervision: Supervision): Promise<ProcessEnd> {
  const { signal, keepDaemons } = supervision;
  const { child, ...watchdog } = startWatched(start);
  const ended = whenEnded(child);
  if (child.pid === undefined) return ended;
  const closed = new Promise((resolve) => child.once("close", resolve));
  const output = keepEnds(supervision);
  const pipes = [child.stdout, child.stderr] as Socket[];
  for (const pipe of pipes) pipe.on("data", output.add);

  signal?.addEventListener("abort", watchdog.endGroup);
  if (signal?.aborted) void watchdog.endGroup();
  const end = await ended;
  signal?.removeEventListener("abort", watchdog.endGroup);
  if (keepDaemons && !signal?.aborted) watchdog.dismiss();
  else await watchdog.endGroup();

  // The pipes are read once more after the timer, which may be late because this thread was running a machine.
  await Promise.race([closed, setTimeout(DRAIN_MS).then(() => setImmediate())]);
  for (const pipe of pipes) pipe.off("data", output.add).resume().unref();
  output.end();
  return end;
}

/**
 * No handler runs on SIGKILL, but the system closes our end of a pipe, and another process can wait for that. It starts
 * first, since the child would be unwatched while it did.
 */
function startWatched(start: () => ChildProcess): Watched {
  if (!HAS_PROCESS_GROUPS) {
    const child = start();
    return { child, endGroup: async () => killGroup(child), dismiss() {} };
  }
  const shell = spawn("/bin/sh", ["-c", WATCHDOG], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  const exited = once(shell, "exit").catch(() => undefined);
  shell.stdin.on("error", () => undefined);
  let child: ChildProcess | undefined;
  try {
    child = start();
  } finally {
    if (child?.pid === undefined) shell.stdin.end();
    else shell.stdin.write(`${child.pid}\n`);
  }
  return {
    child,
    endGroup() {
      shell.stdin.end();
      return exited.then(() => killGroup(child));
    },
    dismiss: () => void shell.stdin.end("\n"),
  };
}

/** Writes the start of a stream as it comes, and holds its end back until that is known. */
function keepEnds({ write, keptBytes }: Supervision): { add(chunk: Buffer): void; end(): void } {
  let total = 0;
  let held: Buffer[] = [];
  let heldBytes = 0;
  const lastBytes = (): Buffer => Buffer.concat(held).subarray(-keptBytes);
  return {
    add(chunk) {
      const room = Math.max(0, keptBytes - total);
      total += chunk.length;
      if (room > 0) write(chunk.subarray(0, room));
      if (room >= chunk.length) return;
      held.push(chunk.subarray(room));
      heldBytes += chunk.length - room;
      if (heldBytes > 2 * keptBytes) [held, heldBytes] = [[lastBytes()], keptBytes];
    },
    end() {
      if (total > 2 * keptBytes) write(Buffer.from(`\n[${total - 2 * keptBytes} bytes left out]\n`));
      write(lastBytes());
    },
  };
}
