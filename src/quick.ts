// The entry of dist/quick.cjs: see load-quick.ts.

export const startCommandLine = (): Promise<unknown> => import("./cli/main.js");
export const startWorker = (): Promise<unknown> => import("./workers/worker.js");
