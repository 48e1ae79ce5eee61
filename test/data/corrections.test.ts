import { join } from 'node:path';
import type { DataSettings } from '@threadwise/contracts';
import { readLabelledThreads } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, folderWith, readLines, refusal } from '../support/data-files.ts';

const labelsWith = async (rows: string[], corrections: string, settings: Partial<DataSettings>) =>
  Array.from(
    (await readLines(rows, { ...settings, corrections: fileWith(corrections) })).items.values(),
    ({ id, label }) => `${id} ${label}`,
  ).sort();

test('a correction names a class as it is after merging', async () => {
  const mergeLabels = [
    { from: [1], to: 0 },
    { from: [2], to: 1 },
  ];
  const rows = ['id,text,label', 'a,A,0', 'b,B,1', 'c,C,2'];

  expect(await labelsWith(rows, 'id,corrected\nb,1\nc,1', { mergeLabels })).toEqual(['a 0', 'b 1', 'c 1']);
  const batch = await locateData({
    path: fileWith(rows.join('\n')),
    corrections: fileWith('id,corrected\na,1'),
  });
  expect((await readLabelledThreads(batch)).forest.items[0]).toMatchObject({ id: 'a', label: '1' });
});

test('each target takes only its own classes', async () => {
  const correct = (cell: string) =>
    labelsWith(['id,text,mood,topic', 'a,A,glad,sport', 'b,B,sad,art'], `id,corrected\na,"${cell}"`, {
      task: 'multi-target',
      columns: { label: ['mood', 'topic'] },
    });

  expect(await correct('Sad, sport')).toContain('a ["sad","sport"]');
  expect(await refusal(correct('sport,sad'))).toMatch(/row 2: "mood: sport" is no label/);
  expect(await refusal(correct('sad'))).toContain('a class for each');
});

test('the tenth table overrules the second', async () => {
  const folder = folderWith({ '2.csv': 'id,corrected\na,y', '10.csv': 'id,corrected\na,z' });
  const { items } = await readLines(['id,text,label', 'a,A,x', 'b,B,y', 'c,C,z'], {
    corrections: join(folder, '*.csv'),
  });
  expect(items.get('a')!.label).toBe('z');
});

test('a set is written as the data writes it, and two rows of one table may not disagree', async () => {
  const rows = ['id,text,label', 'a,A,x;y', 'b,B,y'];
  const settings = { labelSeparator: ';', emptyLabel: 'none' };

  expect(await labelsWith(rows, 'id,corrected\na,None\nb,y; x;', settings)).toEqual(['a []', 'b ["x","y"]']);
  expect(await refusal(labelsWith(rows, 'id,corrected\na,x\na,y', settings))).toMatch(
    /row 3: .*row 2 gives "a" another label/,
  );
});
