import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { blobPath, produce, taskKey } from '@threadwise/store';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { migrateRuns } from './first-models.ts';

test("a first release's run whose summary is gone counts as lost", async () => {
  const store = scratchFolder();
  const make = (kind: string, file: string) =>
    produce(store, { kind, code: '0'.repeat(64), settings: {}, inputs: {} }, async (out) => {
      await writeFile(join(out, file), kind);
      return { facts: {}, log: [] };
    });
  const records = [await make('ingest', 'summary.json'), await make('train-ngram', 'model.json')];
  await rm(blobPath(store, records[0]!.outputs[0]!.digest));
  const keys = new Map(records.map(({ ingredients }) => [ingredients.kind, taskKey(ingredients)]));
  const run = { system: 'ngram', subset: null, seed: null, task: 'train-ngram', ingest: 'ingest' };
  expect(await migrateRuns(store, [run], keys)).toEqual([]);
});
