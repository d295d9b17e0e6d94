/** The most scores that a history keeps. */
export const MAX_SCORES = 1000;

/** What one check of a whole suite came to. */
export interface Score {
  /** In ISO 8601. */
  time: string;
  passed: number;
  accepted: number;
  total: number;
}
