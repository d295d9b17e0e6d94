// The entry of dist/quick.cjs: see load-quick.ts.

export const startCommandLine = (): Promise<unknown> => import("./cli/main.js");

export async function startWorker(): Promise<void> {
  const { takeWork } = await import("./workers/worker.js");
  takeWork(async (served, perform) => (await import("./http/worker-calls.js")).answer(served, perform));
}
