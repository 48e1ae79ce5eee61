import type { DataSummary, DUMMY_NAMES } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import type { SystemRecord, TestSet } from './experiment.ts';

const RANDOM_RUNS = 10;

/** MAJORITY and RANDOM. Like a trained system, they know the training split's whole labels and no others. */
export function dummies(summary: DataSummary, { index, truth }: TestSet): SystemRecord[] {
  const { labels } = summary.splits.train;
  const majority = labels.reduce((most, next) => (next.items > most.items ? next : most));
  const known = labels.map(({ label }) => index.numberOf(label)!);
  const guesses = Array.from({ length: RANDOM_RUNS }, (_, run) => {
    const random = createRandom('random-dummy', run);
    return truth.map(() => random.pick(known));
  });
  return [
    dummy('majority', [new Int32Array(truth.length).fill(index.numberOf(majority.label)!)]),
    dummy('random', guesses),
  ];
}

function dummy(name: (typeof DUMMY_NAMES)[number], predictions: Int32Array[]): SystemRecord {
  return {
    name,
    model: name,
    input: null,
    control: null,
    encoder: null,
    maxTokens: null,
    search: null,
    trainShare: 1,
    curve: null,
    statistics: null,
    trials: [],
    resamples: [],
    draws: [],
    runs: predictions.map((predicted) => ({ predicted, history: null })),
  };
}
