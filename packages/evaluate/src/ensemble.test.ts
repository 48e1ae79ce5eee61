import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HELD_OUT, type LabelSpace, PREDICTIONS, SINGLE_LABEL } from '@threadwise/contracts';
import { decide } from '@threadwise/labels';
import { writeParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { evaluated, writeInputs } from './evaluate.fixture.ts';
import { dialogues, historyOf, recordOf, type RecordOptions, testSetOf } from './experiment.fixture.ts';
import type { TestSet } from './experiment.ts';

interface SavedRun {
  space: LabelSpace;
  /** [item][column] */
  test: number[][];
  heldOut: number[][];
  validationScore: number;
}

/** A system of these runs. Its validation items have the labels of the test items. */
async function systemOf(runs: SavedRun[], set: TestSet, options: RecordOptions = {}) {
  const record = recordOf('pair', [], {
    runs: runs.map((run, seed) => ({ predicted: set.truth, history: historyOf(run.validationScore, seed) })),
    ...options,
  });
  const inputs = await writeInputs([record], { set, train: set.index.labels.map(() => 10) });
  for (const [i, { space, test, heldOut }] of runs.entries()) {
    const [files, folder] = [inputs.systems[0]!.runs[i]!, scratchFolder()];
    files.saved = { model: join(folder, 'model.json'), heldOut: join(folder, 'held-out.parquet') };
    await writeFile(files.saved.model, JSON.stringify({ space }));
    await writeParquet(
      files.saved.heldOut,
      HELD_OUT,
      heldOut.map((probabilities, item) => ({ truth: set.index.labels[set.truth[item]!]!, probabilities })),
    );
    await writeParquet(
      files.predictions,
      PREDICTIONS,
      test.map((row, item) => ({ id: set.ids[item]!, label: decide(space, row), probabilities: row })),
    );
  }
  return { record, inputs };
}

/** con, pro, con, pro */
const SET = testSetOf(dialogues(2, 2));

/** From each item's probability of "pro". */
function runOf(test: number[], heldOut: number[], validationScore: number): SavedRun {
  const rows = (pro: number[]) => pro.map((p) => [1 - p, p]);
  const space: LabelSpace = { kind: 'classes', labelling: SINGLE_LABEL, classes: ['con', 'pro'] };
  return { space, test: rows(test), heldOut: rows(heldOut), validationScore };
}

// On test, each of the last two is sure and right of the items that the other narrowly gets wrong.
const RUNS = [
  runOf([1, 0, 1, 0], [1, 0, 1, 0], 10),
  runOf([0.1, 0.9, 0.6, 0.4], [0.1, 0.9, 0.9, 0.4], 60),
  runOf([0.6, 0.4, 0.1, 0.9], [0.6, 0.4, 0.4, 0.3], 70),
];

async function rowOf(runs: SavedRun[], bestOf: number | null, options?: RecordOptions, set = SET) {
  const { record, inputs } = await systemOf(runs, set, options);
  return (await evaluated([record], inputs, { bestOf })).systems[2]!;
}

test('an ensemble is the mean probabilities of the reported runs, on test and on validation', async () => {
  expect(await rowOf(RUNS, 2)).toMatchObject({
    score: { mean: 50 },
    ensemble: { score: 100, validationScore: 50 },
  });
  expect((await rowOf(RUNS, null)).ensemble).toEqual({ score: 0, validationScore: 0 });
});

test('one reported run is no ensemble', async () => {
  expect((await rowOf(RUNS, 1)).ensemble).toBeNull();
});

test('a control has none, since it labels no new messages', async () => {
  expect((await rowOf(RUNS, 2, { control: 'no-text' })).ensemble).toBeNull();
});

test("a label is on above the mean of the runs' thresholds", async () => {
  const labelling = { task: 'multilabel' as const, targets: [] };
  const set = testSetOf(dialogues(2, 1), undefined, undefined, ['[]', '["a"]'], labelling);
  const runs = [0.1, 0.5].map((threshold): SavedRun => {
    const space: LabelSpace = { kind: 'labels', labelling, labels: ['a'], thresholds: [threshold] };
    return { space, test: [[0.25], [0.35]], heldOut: [[0.25], [0.35]], validationScore: 50 };
  });
  expect(await rowOf(runs, null, {}, set)).toMatchObject({
    score: { mean: 50 },
    ensemble: { score: 100, validationScore: 100 },
  });
});

test('over subsets, the scores of the ensembles are averaged', async () => {
  const parts = [await systemOf(RUNS.slice(1), SET), await systemOf(RUNS.slice(0, 2), SET)];
  const { systems, subsets } = await evaluated(
    [parts[0]!.record],
    { subsets: parts.map(({ inputs }) => inputs) },
    { subsets: ['a', 'b'].map((name) => ({ name, inMean: true })) },
  );
  expect(subsets.map((subset) => subset.systems[2]!.ensemble!.score)).toEqual([100, 0]);
  expect(systems[2]!.ensemble).toEqual({ score: 50, validationScore: 25 });
});
