/** An async function whose module is loaded by its first call, so that importing the library stays quick. */
export function onUse<Args extends unknown[], Result>(
  load: () => Promise<(...args: Args) => Result | Promise<Result>>,
): (...args: Args) => Promise<Result> {
  return async (...args) => (await load())(...args);
}
