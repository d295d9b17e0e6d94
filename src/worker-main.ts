import { takeWork } from "./workers/worker.js";

takeWork(async (served, perform) => (await import("./http/worker-calls.js")).answer(served, perform));
