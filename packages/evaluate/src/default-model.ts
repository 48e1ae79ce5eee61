import { type LabelSpace, type OperatingPoint, PREDICTIONS, type SystemKind } from '@threadwise/contracts';
import {
  calibrate,
  calibrationOf,
  chooseOperatingPoints,
  combinedHeldOut,
  shownColumns,
} from '@threadwise/labels';
import { argmax } from '@threadwise/lists';
import { readParquet } from '@threadwise/tables';
import type { JudgedItem } from './batch-scores.ts';
import type { Experiment } from './experiment.ts';
import type { EvaluateInputs, EvaluateSettings } from './task-types.ts';

/** The run that `predict` takes by default, which is the best on validation of the best system, on each test item. */
export interface DefaultModel {
  system: string;
  space: LabelSpace;
  items: JudgedItem[];
  points: OperatingPoint[];
}

export async function readDefaultModel(
  { summary, test, systems }: Experiment,
  headline: string | null,
  { systems: named, operatingPoints: targets = [] }: EvaluateSettings,
  inputs: EvaluateInputs,
): Promise<DefaultModel | null> {
  const system = systems.find(({ name }) => name === headline);
  if (!system) return null;
  const best = argmax(system.runs.map(({ history }) => history!.validationScore));
  const { predictions, history, saved } =
    inputs.systems[named.findIndex(({ name }) => name === headline)]!.runs[best]!;
  if (!saved) return null;

  const model = await calibrationOf(
    system.model as SystemKind,
    [{ ...saved, history: history! }],
    summary.splits.train.labels,
  );
  const { names, probabilitiesOf } = shownColumns(model.space);
  const rows = new Map((await readParquet(predictions, PREDICTIONS)).map((row) => [row.id, row]));
  const items = test.ids.map((id, i): JudgedItem => {
    const { label, probabilities } = rows.get(id)!;
    const shown = probabilitiesOf(calibrate(model.space, model.calibration, probabilities));
    return {
      thread: test.conversations[i]!,
      truth: test.index.labels[test.truth[i]!]!,
      predicted: label,
      probabilities: Object.fromEntries(names.map((name, column) => [name, shown[column]!])),
    };
  });
  const points = chooseOperatingPoints(model, await combinedHeldOut([saved.heldOut]), targets);
  return { system: system.name, space: model.space, items, points };
}
