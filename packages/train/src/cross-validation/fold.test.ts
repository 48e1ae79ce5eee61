import { join } from 'node:path';
import {
  CHOICE,
  FOLDS,
  HELD_OUT,
  LABELLING,
  MULTILABEL,
  POOL_TEXTS,
  SILENT,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { inTurn } from '@threadwise/lists';
import { kindNamed } from '@threadwise/models';
import { readJson, readParquet, writeJson, writeParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { fold, joinFolds } from './cross-validate.ts';

test.each([
  [SINGLE_LABEL, ['red', 'blue']],
  [MULTILABEL, ['["red"]', '["blue"]']],
])('a fold that holds only copies keeps no prediction, and bears on no score', async (kind, labels) => {
  const folder = scratchFolder();
  const [labelling, folds, texts] = [join(folder, 'l'), join(folder, 'f'), join(folder, 't')];
  const items = Array.from({ length: 18 }, (_, group) => ({
    label: labels[group % 2]!,
    text: group % 2 === 0 ? 'red' : 'blue',
    group,
    fold: group % 3,
    seen: group % 3 === 0 ? 'copy' : null,
  }));
  await writeJson(labelling, LABELLING, kind);
  await writeParquet(folds, FOLDS, items);
  await writeParquet(texts, POOL_TEXTS, items);
  const train = { c: 10, penalty: 'l2', head: 'relevance', thresholds: 'shared' } as const;
  const point = await inTurn([0, 1, 2], async (at) => {
    const out = scratchFolder();
    await fold(kindNamed('logistic'))(
      { model: 'logistic', train, fold: at, seed: 0 },
      { labelling, folds, rows: { texts } },
      out,
      SILENT,
    );
    return { history: join(out, 'history.json'), heldOut: join(out, 'held-out.parquet') };
  });
  await joinFolds({ seed: 0 }, { labelling, folds, points: [point] }, folder, SILENT);
  expect(await readParquet(point[0]!.heldOut, HELD_OUT)).toEqual([]);
  expect((await readJson(join(folder, 'choice.json'), CHOICE)).trial.validationScore).toBe(100);
});
