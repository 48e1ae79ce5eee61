import { join } from 'node:path';
import {
  bySplit,
  DATA_SUMMARY,
  ITEMS,
  type Labelling,
  PREDICTIONS,
  SILENT,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { importPredictions } from '@threadwise/ingest';
import { joinLabel } from '@threadwise/labels';
import { readParquet, writeJson, writeParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { fileWith, folderWith, refusal } from '../support/data-files.ts';

const BIG = '9007199254740993';
const EXPECTED = [
  { id: '12', label: 'counter', probabilities: [] },
  { id: BIG, label: 'support', probabilities: [] },
];

async function run(file: string, labelling: Labelling = SINGLE_LABEL) {
  const out = folderWith({});
  const items = join(out, 'items.parquet');
  await writeParquet(items, ITEMS, [
    { id: '12', message: '12', label: 'support' },
    { id: BIG, message: BIG, label: 'counter' },
  ]);
  const summary = join(out, 'summary.json');
  const labelsOf = (split: string) => ['counter', ...(split === 'train' ? ['query'] : []), 'support'];
  await writeJson(summary, DATA_SUMMARY, {
    layout: 'table',
    labelling,
    synthetic: true,
    messages: 7,
    threads: 3,
    features: [],
    splitMethod: 'given',
    splits: bySplit((split) => {
      const labels = labelsOf(split).map((label) => ({
        label: joinLabel(labelling, [label, label]),
        items: 1,
      }));
      return { threads: 1, items: labels.length, labels, chainLengths: [] };
    }),
    repairs: [],
  });
  const log: string[] = [];
  await importPredictions({}, { file, items, summary }, out, { ...SILENT, log: (line) => log.push(line) });
  return { rows: await readParquet(join(out, 'predictions.parquet'), PREDICTIONS), log };
}

test('reads CSV in any order, and says what it does not score', async () => {
  const { rows, log } = await run(fileWith(`ID;Prediction\n${BIG};Support\n5;support\n12.0;COUNTER `));
  expect(rows).toEqual(EXPECTED);
  expect(log).toEqual([expect.stringContaining('1 of its rows are not about test items')]);
});

test('reads JSON Lines and Parquet', async () => {
  const lines = `{"id":12,"label":"counter","probabilities":[1,0]}\n{"id":${BIG},"label":"support"}`;
  expect((await run(fileWith(lines))).rows).toEqual(EXPECTED);
  const parquet = join(folderWith({}), 'mine');
  await writeParquet(parquet, PREDICTIONS, EXPECTED.toReversed());
  expect((await run(parquet)).rows).toEqual(EXPECTED);
});

test('a label that only the training split has may be predicted, in any spelling', async () => {
  const { rows } = await run(fileWith(`id,label\n12,QUERY\n${BIG},support`));
  expect(rows.map(({ label }) => label)).toEqual(['query', 'support']);
});

test('a set may be any combination of known labels, and each target needs a class', async () => {
  const labelsOf = async (first: string, second: string, labelling: Labelling) => {
    const { rows } = await run(fileWith(`id\tlabel\n12\t${first}\n${BIG}\t${second}`), labelling);
    return rows.map(({ label }) => label);
  };
  const sets: Labelling = { task: 'multilabel', targets: [] };
  expect(await labelsOf('Support, query', '[]', sets)).toEqual(['["query","support"]', '[]']);
  const pair: Labelling = { task: 'multi-target', targets: ['buses', 'trams'] };
  expect(await labelsOf("['support', 'query']", 'query,query', pair)).toEqual([
    '["support","query"]',
    '["query","query"]',
  ]);
  expect(await refusal(labelsOf('query', '[]', pair))).toMatch(
    /row 2: .*a class for each of "buses", "trams"/,
  );
});

test.each([
  ['id,label\n12,support', /no prediction for 1 of the 2 test items: "9007199254740993"/],
  [
    `id,label\n12,0\n${BIG},1`,
    /row 2: "0" is not a label of the data. Use one of "counter", "query", "support"/,
  ],
  [`id,label\n12,support\n${BIG},abstain`, /row 3: "abstain" is not a label of the data/],
  ['id,label\n12,support\n12,counter', /row 3: "12" already has the label "support"/],
  ['id,label\n12,', /row 2: the label is blank/],
  ['id,score\n12,1', /no column "label"/],
  ['PAR1 and no more', /cannot be read as Parquet/],
])('refuses %j', async (content, message) => {
  expect(await refusal(run(fileWith(content)))).toMatch(message);
});

test('beside a column of predictions, the true labels are not read', async () => {
  const { rows } = await run(fileWith(`id,label,y_pred\n12,support,counter\n${BIG},counter,support`));
  expect(rows).toEqual(EXPECTED);
  expect(await refusal(run(fileWith('id,annotation,output\n12,support,counter')))).toContain('no column');
  expect(await refusal(run(fileWith('id,label,prediction\n12,support,')))).toContain('is blank');
});
