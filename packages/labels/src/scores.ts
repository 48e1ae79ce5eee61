import { byScore, type ScoreKey } from '@threadwise/contracts';
import { f1, taskScorer } from './f1.ts';
import type { LabelIndex } from './label-index.ts';
import * as SCORES from './scores/index.ts';
import type { Tally } from './tally.ts';

export interface Scores extends Record<ScoreKey, number> {
  /** The task's own: macro-F1, JSS or target F1. */
  score: number;
  classF1: number[];
}

export function scoresOf(index: LabelIndex, tally: Tally): Scores {
  return {
    score: taskScorer(index, tally)(tally),
    ...byScore((key) => SCORES[key](index, tally)),
    classF1: index.classes.map((_, c) => f1(tally, c)),
  };
}
