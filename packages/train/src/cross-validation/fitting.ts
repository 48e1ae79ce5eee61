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

function withThresholdsOf(tuned: LabelSpace, space: LabelSpace): LabelSpace {
  if (tuned.kind !== 'labels' || space.kind !== 'labels') return space;
  const known = new Map(tuned.labels.map((label, i) => [label, tuned.thresholds[i]!]));
  return { ...space, thresholds: space.labels.map((label, i) => known.get(label) ?? space.thresholds[i]!) };
}

/** Fits the chosen settings to a draw, and gives the model's label for each of `queries`. */
export async function labelByDraw(
  kind: ModelKind,
  choice: Choice,
  { queries, ...lesson }: Omit<Lesson, 'space'> & { queries: Row[] },
  runtime: Runtime,
): Promise<string[]> {
  const model = await fitChoice(kind, choice, lesson, runtime);
  return (await kind.predict(model, queries, runtime)).map((row) => decide(model.space, row));
}
