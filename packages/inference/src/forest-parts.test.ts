import { threadsOf } from '@threadwise/ingest';
import { expect, test } from 'vitest';
import { forestParts } from './forest-parts.ts';

test('gives each item once, thread by thread, with its chain and no other message', () => {
  const parents = { x: null, c: 'x', a: 'c', d: 'x', y: null, b: 'y', e: 'b' };
  const { forest } = threadsOf(
    Object.entries(parents).map(([id, parent_id]) => ({ id, parent_id, text: id })),
  );
  const ids = (rows: { id: string }[]) => rows.map(({ id }) => id).join('');
  expect(Array.from(forestParts(forest, 2), ({ items, messages }) => [ids(items), ids(messages)])).toEqual([
    ['ca', 'xca'],
    ['db', 'xdyb'],
    ['e', 'ybe'],
  ]);
});
