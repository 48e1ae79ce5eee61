import type { ModelKind } from '@threadwise/contracts';
import type { GraphBuilder } from './graph-builder.ts';
import { output } from './graph.ts';

/** `task` fits the run, `predict` gives its test predictions, and the file `ids` names its held-out items. */
export function addCalibration(
  graph: GraphBuilder,
  kind: ModelKind,
  place: string,
  { task, predict, ids }: Record<'task' | 'predict' | 'ids', string>,
): void {
  const inputs = {
    model: output(task, 'model.json'),
    history: output(task, 'history.json'),
    heldOut: output(task, 'held-out.parquet'),
    predictions: output(predict, 'predictions.parquet'),
    items: output(graph.ingest, 'items.train.parquet'),
    ids,
  };
  graph.task('calibrate', place, { kind }, inputs);
}
