import type { Choice, Grouped, LabelSpace } from '@threadwise/contracts';
import { decide, labelSpace } from '@threadwise/labels';
import type { Examples, FittedModel, Lesson, ModelKind, Row, Runtime } from '@threadwise/models';

/** The items at these places. */
export function examplesAt(rows: Row[], items: readonly Grouped[], places: readonly number[]): Examples {
  return { rows: places.map((at) => rows[at]!), labels: places.map((at) => items[at]!.label) };
}

/** Fits the chosen settings. The examples give the model's labels, each of which keeps its tuned threshold. */
export async function fitChoice(
  kind: ModelKind,
  { trial, space: tuned }: Choice,
  lesson: Omit<Lesson, 'space'>,
  runtime: Runtime,
): Promise<FittedModel> {
  const space = labelSpace(
    tuned.labelling,
    tuned.kind === 'classes' ? 'powerset' : 'relevance',
    lesson.train.labels,
  );
  for await (const { model } of kind.fit(
    { ...lesson, space: withThresholdsOf(tuned, space) },
    [trial.settings],
    runtime,
  ))
    return model;
  throw new Error('A point of a grid gave no model.');
}

export async function predictLabels(
  kind: ModelKind,
  model: FittedModel,
  rows: Row[],
  runtime: Runtime,
): Promise<string[]> {
  return (await kind.predict(model, rows, runtime)).map((probabilities) =>
    decide(model.space, probabilities),
  );
}

function withThresholdsOf(tuned: LabelSpace, space: LabelSpace): LabelSpace {
  if (tuned.kind !== 'labels' || space.kind !== 'labels') return space;
  const known = new Map(tuned.labels.map((label, i) => [label, tuned.thresholds[i]!]));
  return { ...space, thresholds: space.labels.map((label, i) => known.get(label) ?? space.thresholds[i]!) };
}
