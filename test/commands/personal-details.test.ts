import { readFileSync } from 'node:fs';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { expect, test } from 'vitest';
import { createWorkspace, filesUnder, type Workspace } from '../support/workspace.ts';

const DETAILS = /quillon|vexley|198\.51\.100|2001:db8|555-0147|7946 0321|2019-05-02|May 2019/gi;
const AUTHORS = ['QuillonVexley', '198.51.100.23', '2001:db8::7'];
const ENDINGS = [
  '[[User:QuillonVexley|Quillon]] ([[User talk:QuillonVexley|talk]]) 08:15, 2 May 2019 (UTC)',
  '[[Special:Contributions/198.51.100.23]] 2019-05-02T08:15:00Z',
  'as Quillon Vexley told 2001:db8::7',
  'ring (212) 555-0147 or +44 20 7946 0321',
  'see vexley.photography or write to quillon&#64;example.org',
  '[quote="QuillonVexley, post:2"]',
];

/** Each message ends in a detail, so that whichever the report quotes has one. */
function signed(debates: Workspace['debates']): string {
  const rows = debates.flatMap((claims) =>
    claims.map(({ id, parent, text, label }, index) => ({
      id,
      parent_id: parent?.id,
      author: AUTHORS[index % AUTHORS.length],
      time: '2019-05-02T08:15:00Z',
      text: `${text} Signed ${ENDINGS[(index + claims.length) % ENDINGS.length]!}`,
      label,
    })),
  );
  return rows.map((row) => JSON.stringify(row)).join('\n');
}

/** Parquet is compressed, and the store's copies have no ending to tell it by. */
async function contentOf(file: string): Promise<string> {
  const bytes = readFileSync(file);
  if (bytes.toString('latin1', 0, 4) !== 'PAR1') return bytes.toString();
  const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer, compressors });
  return rows.flatMap((row) => Object.values(row).map(String)).join('\n');
}

test('with default settings, no personal detail is printed, reported, stored or exported', async () => {
  const workspace = await createWorkspace({ threads: 120 });
  workspace.write('data/signed.jsonl', signed(workspace.debates));
  workspace.writePipeline('signed', {
    data: { path: 'data/signed.jsonl' },
    inputs: ['pair', 'tc'],
    ngram: true,
  });

  const shown = new Map<string, string>();
  for (const command of [
    'inspect signed',
    'run signed',
    'export signed model',
    'predict model data/signed.jsonl --text',
  ]) {
    const { code, stdout, stderr } = await workspace.threadwise(...command.split(' '));
    expect(code, stderr).toBe(0);
    shown.set(command, stdout + stderr);
  }
  for (const folder of ['.threadwise', 'artifacts', 'model'])
    for (const file of filesUnder(workspace.path(folder))) shown.set(file, await contentOf(file));

  const found = [...shown].flatMap(([place, text]) => (text.match(DETAILS) ?? []).map((one) => [place, one]));
  expect(found).toEqual([]);
  const quoting = [...shown].flatMap(([place, text]) => (/Signed .{0,20}@USER/.test(text) ? [place] : []));
  for (const place of ['predict', '.threadwise', 'messages.train.parquet', 'report/index.html'])
    expect(quoting).toContainEqual(expect.stringContaining(place));
}, 180_000);
