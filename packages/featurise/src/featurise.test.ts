import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  bySplit,
  EXAMPLES,
  INPUT_STATISTICS,
  ITEMS,
  MESSAGES,
  QUERIES,
  RENDERED,
  SILENT,
  type Split,
  SPLITS,
} from '@threadwise/contracts';
import { readJson, readParquet, readTokens, unpackSequences, writeParquet } from '@threadwise/tables';
import { expect, it } from 'vitest';
import { forestOf, type Row } from '../../../test/support/forests.ts';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { featurise, type FeaturiseSettings } from './featurise.ts';
import { characters } from './plain-rows.ts';
import { writeLetterTokenizer } from './testing/letter-tokenizer.ts';
import { tokenise } from './tokenise.ts';

const ROWS: Row[] = [
  { id: 'r', text: 'root' },
  { id: 'a', parent: 'r', text: 'same', label: 'yes', localId: 1 },
  { id: 'b', parent: 'r', text: 'same', label: '__proto__', localId: 1 },
  { id: 'c', parent: 'r', text: 'other', label: 'yes', localId: 0 },
  { id: 'd', parent: 'a', text: 'x', label: 'no', localId: 2 },
  { id: 'e', parent: 'd', text: 'y', label: 'no', localId: 0 },
  { id: 's', text: 'second root' },
  { id: 'f', parent: 's', text: 'a long reply', label: 'no', localId: 1 },
];

async function writeForests(rows: Record<Split, Row[]>) {
  const folder = scratchFolder();
  const files = {
    messages: bySplit((split) => join(folder, `messages.${split}.parquet`)),
    items: bySplit((split) => join(folder, `items.${split}.parquet`)),
  };
  for (const split of SPLITS) {
    const { messages, items } = forestOf(rows[split]);
    await writeParquet(files.messages[split], MESSAGES, messages);
    await writeParquet(files.items[split], ITEMS, items);
  }
  return files;
}

/** Runs both tasks, and returns a function from an output's name to its path. */
async function run(rows: Record<Split, Row[]>, settings: Partial<FeaturiseSettings> = {}) {
  const out = scratchFolder();
  const inputs = { ...writeLetterTokenizer(scratchFolder()), ...(await writeForests(rows)) };
  await tokenise({}, inputs, out, SILENT);
  const tokens = bySplit((split) => join(out, `tokens.${split}.arrow`));
  const defaults = { input: 'tc', control: null, maxTokens: 512, trainShare: 1 } as const;
  await featurise({ ...defaults, ...settings }, { ...inputs, tokens }, out, SILENT);
  return (name: string) => join(out, name);
}

it('writes tokens, rendered text and the truncation totals, also for an empty split', async () => {
  const file = await run({ train: ROWS, validation: [], test: ROWS.slice(0, 2) }, { maxTokens: 13 });
  const none = { truncated: 0, claimsDropped: 0, claimsBefore: 0, shortened: 0 };
  expect((await readJson(file('statistics.json'), INPUT_STATISTICS)).splits).toEqual({
    train: {
      items: 6,
      tokens: 70,
      truncated: 2,
      claimsDropped: 1,
      claimsBefore: 6,
      shortened: 1,
      context: 12,
      contextKept: 8,
    },
    validation: { items: 0, tokens: 0, ...none },
    test: { items: 1, tokens: 11, ...none, context: 0, contextKept: 0 },
  });
  expect((await readTokens(file('train.arrow'), EXAMPLES)).tokens).toHaveLength(70);
  expect((await readTokens(file('validation.arrow'), EXAMPLES)).label).toEqual([]);
  expect((await readTokens(file('test.arrow'), QUERIES)).id).toEqual(['a']);
  expect(await readParquet(file('rendered.test.parquet'), RENDERED)).toEqual([
    { id: 'a', label: 'yes', text: '[CLS]root[SEP]same[SEP]', tokenCount: 11 },
  ]);
});

it.each([null, 'shuffled-authors'] as const)(
  'with the control %s, gives the same bytes for other ids, row order and test labels',
  async (control) => {
    const reordered = [6, 7, 0, 3, 2, 1, 4, 5].map((i) => ROWS[i]!);
    const rename = (id: string) => `${200 - id.charCodeAt(0)}`;
    const renamed = reordered.map((row) => ({
      ...row,
      id: rename(row.id),
      parent: row.parent && rename(row.parent),
    }));
    const relabelled = reordered.map((row) => ({ ...row, label: row.label && rename(row.id) }));
    const settings = { input: 'tc+u', control } as const;
    const first = await run({ train: ROWS, validation: ROWS, test: ROWS }, settings);
    const second = await run({ train: renamed, validation: renamed, test: relabelled }, settings);
    for (const split of SPLITS) {
      expect(readFileSync(second(`${split}.arrow`))).toEqual(readFileSync(first(`${split}.arrow`)));
    }
  },
);

it('refuses context for data without replies, but not for one split without them', async () => {
  const roots = [{ id: 'r', text: 'alone', label: 'yes' }];
  await expect(run({ train: roots, validation: roots, test: roots }, { input: 'pair' })).rejects.toThrow(
    'The input pair needs replies',
  );
  const file = await run({ train: ROWS, validation: roots, test: roots }, { input: 'pair' });
  expect((await readTokens(file('test.arrow'), QUERIES)).id).toEqual(['r']);
});

it('samples only the training split, and the same threads for the encoder and the n-gram model', async () => {
  const rows = bySplit(() => ROWS);
  const file = await run(rows, { trainShare: 0.1 });
  const out = scratchFolder();
  await characters({ trainShare: 0.1 }, await writeForests(rows), out, SILENT);
  const counts = async (path: string) =>
    Object.values((await readJson(path, INPUT_STATISTICS)).splits).map(({ items }) => items);
  const [train, ...others] = await counts(file('statistics.json'));
  expect(train).toBeOneOf([1, 5]);
  expect(others).toEqual([6, 6]);
  expect(await counts(join(out, 'statistics.json'))).toEqual([train, ...others]);
});

it("gives the n-gram model the code points of the target's text", async () => {
  const rows = [ROWS[0]!, { id: 'a', parent: 'r', text: 'A👍', label: 'yes' }];
  const out = scratchFolder();
  await characters({ trainShare: 1 }, await writeForests(bySplit(() => rows)), out, SILENT);
  const examples = await readTokens(join(out, 'train.arrow'), EXAMPLES);
  expect(unpackSequences(examples)).toEqual([Int32Array.of(0x41, 0x1f44d)]);
  expect(examples.label).toEqual(['yes']);
});
