import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, folderWith, read, readUnlabelled, REAL_DATA, refusal } from '../support/data-files.ts';

const OLD = `Discussion Title: Trams?

1. Lay tram lines.
1.1. Pro: They are quiet \\[mostly\\], says [a study](https://example.org/s).
1.1.1. Con: Two faults:
1. bells
2. wheels
1.2. Con: -> See 1.1.1.
1.3. Pro: -> See discussion #7: Ban cars?
1.4. Con: -> See 1.9.
`;
const NEW = `Discussion Name:
What to plant?

1. Question:
What to plant?

  1.1. Thesis:
  Plant oaks.

    1.1.1. Con:
    They are slow. [1]
    Sources:
    Row [3] says so.

  1.2. Thesis:
  Plant limes.

    1.2.1. Pro:
    -> See 1.1.1.

Sources:
[1] Growth rates,
2. Pro:
`;

/** Each claim's number, label and text. */
async function outline(path: string) {
  const [{ messages }, { items }] = [await readUnlabelled({ path }), await read({ path })];
  return [...messages.values()].map(({ id, text }) => [id.split(':')[1], items.get(id)?.label, text]);
}

test('the old layout', async () => {
  const path = fileWith(OLD, 'trams.txt');
  expect(await outline(path)).toEqual([
    ['1', undefined, 'Lay tram lines.'],
    ['1.1', 'pro', 'They are quiet [mostly], says [a study](HTTPURL).'],
    ['1.1.1', 'con', 'Two faults:\n1. bells\n2. wheels'],
    ['1.2', 'con', 'Two faults:\n1. bells\n2. wheels'],
    ['1.3', 'pro', 'Ban cars?'],
    ['1.4', undefined, ''],
  ]);
  expect((await read({ path })).repairs).toEqual({ 'absent-target': 1, 'linked-debate': 1, 'empty-text': 1 });
});

test('the new layout, with a byte-order mark and CRLF', async () => {
  expect(await outline(fileWith(`\uFEFF${NEW.replaceAll('\n', '\r\n')}`, 'trees.txt'))).toEqual([
    ['1', undefined, 'What to plant?'],
    ['1.1', undefined, 'Plant oaks.'],
    ['1.1.1', 'con', 'They are slow.\nSources:\nRow [3] says so.'],
    ['1.2', undefined, 'Plant limes.'],
    ['1.2.1', 'pro', 'They are slow.\nSources:\nRow [3] says so.'],
  ]);
});

test('a folder is a thread for each debate, whatever the files are called', async () => {
  const { summary, splits } = await read({ path: folderWith({ 'a.txt': OLD, 'b.txt': NEW }) });
  expect(summary).toMatchObject({ layout: 'kialo', threads: 2, features: ['replies'] });
  expect((await read({ path: folderWith({ 'x.txt': NEW, 'y.txt': OLD, 'y (1).txt': OLD }) })).splits).toEqual(
    splits,
  );
});

test.each([
  [`${OLD}1.2. Pro: Again`, /line 11: the number 1\.2 is also that of .*line 8/],
  ['Discussion Title: Empty', /holds no numbered claim/],
  ['Notes', /b\.txt starts with neither/],
])('a damaged export is refused: %#', async (text, cause) => {
  expect(await refusal(read({ path: folderWith({ 'a.txt': NEW, 'b.txt': text }) }))).toMatch(cause);
});

test.skipIf(!REAL_DATA)('the samples of both layouts', async () => {
  const { summary, items } = await read({ path: join(REAL_DATA!, 'kialo-export') });
  expect(summary).toMatchObject({ threads: 2, messages: 15 });
  expect(items.size).toBe(11);
});
