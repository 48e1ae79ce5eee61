// Every pattern is bounded, or starts at a fixed prefix or, by a lookbehind, at the start of a run of the characters
// that it repeats. So a failed match is not tried again one character later, and masking takes linear time.

export const USER = '@USER';
export const LINK = 'HTTPURL';

/** How one kind of personal detail is found. */
export interface Rule {
  /** A quick test, which every text with a match passes and few others do. */
  cue: RegExp;
  pattern: RegExp;
  /** What stands for a match. */
  mask: string;
  /** How many of a match's first characters are the detail, if not always all. `before` is the text just ahead of it. */
  measure?: (match: RegExpExecArray, before: string) => number;
}
