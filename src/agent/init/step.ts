export interface InitStep {
  path: string;
  action: "created" | "added to" | "kept" | "left out";
  /** Why a probe of the catalogue is left out. */
  reason?: string;
}
