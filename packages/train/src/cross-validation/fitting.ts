import { type Choice, decide, type Grouped, labelSpace, type LabelSpace } from '@threadwise/contracts';
import type { Estimator, Examples, Fitted } from './estimators.ts';

/** The items at these places. */
export function examplesAt(rows: unknown[], items: readonly Grouped[], places: readonly number[]): Examples {
  return { rows: places.map((at) => rows[at]), labels: places.map((at) => items[at]!.label) };
}

/** Fits the chosen settings to `examples`. They give the model's labels, each of which keeps its tuned threshold. */
export async function fitChoice(
  estimator: Estimator,
  { trial, space: tuned }: Choice,
  examples: Examples,
  seed: number,
): Promise<Fitted> {
  const space = labelSpace(
    tuned.labelling,
    tuned.kind === 'classes' ? 'powerset' : 'relevance',
    examples.labels,
  );
  const fits = estimator.fit(withThresholdsOf(tuned, space), examples, [trial.settings], seed);
  for await (const fitted of fits) return fitted;
  throw new Error('A point of a grid gave no model.');
}

export async function predictLabels(fitted: Fitted, rows: unknown[]): Promise<string[]> {
  return (await fitted.predict(rows)).map((probabilities) => decide(fitted.space, probabilities));
}

function withThresholdsOf(tuned: LabelSpace, space: LabelSpace): LabelSpace {
  if (tuned.kind !== 'labels' || space.kind !== 'labels') return space;
  const known = new Map(tuned.labels.map((label, i) => [label, tuned.thresholds[i]!]));
  return { ...space, thresholds: space.labels.map((label, i) => known.get(label) ?? space.thresholds[i]!) };
}
