import { SILENT } from '@threadwise/contracts';
import type { FittedModel, Lesson, ModelKind } from '../model-kind.ts';
import { type Runtime, withRuntime } from '../runtime.ts';

/** A model for each point. */
export async function fitAll<R, Settings, M extends FittedModel>(
  kind: ModelKind<R, Settings, M>,
  lesson: Lesson<R>,
  points: Settings[],
  runtime?: Runtime,
): Promise<M[]> {
  if (!runtime) return withRuntime(SILENT, (fresh) => fitAll(kind, lesson, points, fresh));
  const models = [];
  for await (const { model } of kind.fit(lesson, points, runtime)) models.push(model);
  return models;
}

export function predictWith<R, Settings, M extends FittedModel>(
  kind: ModelKind<R, Settings, M>,
  model: M,
  rows: R[],
): Promise<number[][]> {
  return withRuntime(SILENT, async (runtime) => kind.predict(model, rows, runtime));
}
