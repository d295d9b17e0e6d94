/** How a protected path differs from the base. */
export interface ProtectedChange {
  path: string;
  change: "changed" | "deleted" | "added" | "changed in HEAD" | "deleted in HEAD" | "added in HEAD";
  /** Only its line ends have changed, which `git diff` may not show. */
  lineEnds?: true;
  /** It has only lost its executable bit, for which a runner may pass over it. Gaining one is no change. */
  mode?: true;
  /** A sparse checkout leaves it out, but the suite needs it. */
  sparse?: true;
}
