/** Gives nothing if the action throws. This is for work in which every fault means the same, such as a miss of a cache. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
