import { compileScript } from "../machine/machine.js";
import { Engine, type EngineOptions } from "../engine/engine.js";
import { perform, type Runner } from "./task.js";
import { postponeOptimising } from "./v8-tuning.js";

/** An engine on the caller's thread. `isOneShot` says that the process makes one call. */
export function onThisThread(options: EngineOptions, isOneShot = false): Runner {
  const engine = new Engine(options);
  if (isOneShot) compileScript();
  const optimiseIfDue = isOneShot ? postponeOptimising() : undefined;
  const poll = (signal?: AbortSignal): boolean => {
    optimiseIfDue?.();
    return signal?.aborted ?? false;
  };
  return { perform: (task, signal) => perform(engine, task, () => poll(signal)) };
}
