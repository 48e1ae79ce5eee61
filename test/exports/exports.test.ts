import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_PATH_KEYS, type DataSettings, dataSettingsSchema, SPLITS } from '@threadwise/contracts';
import { readData } from '@threadwise/ingest';
import { locateData, TOOLS } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readUnlabelled, refusal } from '../support/data-files.ts';

/**
 * Each folder here has an input, and an expected.txt with a line for each message. Its data.yaml, if any, has the keys
 * of `data:` that a user would write. All the inputs are synthetic.
 */
const FOLDERS = readdirSync(import.meta.dirname).filter((name) => !name.endsWith('.ts'));

function dataOf(name: string): DataSettings {
  const file = (path: string) => join(import.meta.dirname, name, path);
  const given = existsSync(file('data.yaml'))
    ? (parse(readFileSync(file('data.yaml'), 'utf8')) as object)
    : {};
  const data = dataSettingsSchema.parse({
    path: readdirSync(file('.')).find((one) => one.startsWith('input')),
    ...given,
  });
  for (const key of DATA_PATH_KEYS) if (data[key] !== undefined) data[key] = file(data[key]);
  return data;
}

test.each(FOLDERS)('%s', async (name) => {
  const data = dataOf(name);
  const { summary, splits } = await readData(await locateData(data), { allowUnlabelled: true });
  const labels = new Map(SPLITS.flatMap((split) => splits[split].items.map(({ id, label }) => [id, label])));
  const { messages } = await readUnlabelled(data);

  const lines = [...messages.values()].map(({ id, parent, text, localId, minutes }) =>
    [
      JSON.stringify(text),
      `answers ${JSON.stringify(messages.get(parent!)?.text.slice(0, 6) ?? null)}`,
      `user ${localId ?? '-'}`,
      `minute ${minutes ?? '-'}`,
      labels.get(id) ?? '-',
    ].join(' | '),
  );
  const repairs = summary.repairs.map(({ kind, count }) => `repair: ${kind} ${count}`);
  const expected = readFileSync(join(import.meta.dirname, name, 'expected.txt'), 'utf8');
  expect([...lines, ...repairs].sort()).toEqual(expected.trim().split('\n').sort());
  if (name in TOOLS) expect(summary.tools).toContain(name);
});

test('each tool has a folder', () => {
  expect(FOLDERS).toEqual(expect.arrayContaining(Object.keys(TOOLS)));
});

test("a user's settings overrule a tool's, and what it says of a column goes with that column", async () => {
  const data = dataOf('mastodon');
  const textOf = async (changes: object) =>
    (await readUnlabelled({ ...data, ...changes })).messages.get('11')!.text;

  expect(await textOf({ html: false })).toMatch(/^<p>/);
  expect(await textOf({ columns: { text: 'spoiler_text' } })).toBe('<opening> hours');
  expect(await refusal(textOf({ tool: false }))).toContain('data.rows');
});
