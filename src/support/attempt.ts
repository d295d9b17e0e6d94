/** For a cache, in which every fault is a miss: gives nothing if the action throws. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
