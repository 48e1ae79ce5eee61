import { readFileSync } from 'node:fs';
import { pipelineFileSchema } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { referenceText } from './reference.ts';

const committed = readFileSync(new URL('../docs/reference.md', import.meta.url), 'utf8');

test('docs/reference.md is up to date: `npm run schema` writes it', () => {
  expect(committed).toBe(referenceText());
});

test('every key has a description', () => {
  const [keys] = committed.split('## Kinds of model');
  expect(keys!.split('\n').filter((row) => row.endsWith('|  |'))).toEqual([]);
});

test('it has every key, with those inside lists and unions, and the flags', () => {
  const inner = ['systems[].vectors.ids', 'subsets[].inMean', 'remote.endpoint', '--until <stage>'];
  for (const key of [...Object.keys(pipelineFileSchema.shape), ...inner])
    expect(committed).toContain(`\n| \`${key}\` |`);
  expect(committed).toContain('| `train.sampling` | `auto`, `full`,');
  expect(committed).toContain('| `train.dropout` | number | `0.1`, `0.25` |');
});
