import { type Control, STRUCTURE_FEATURE_NAMES, STRUCTURE_FEATURES } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { forestOf, type Row } from '../../../test/support/forests.ts';
import { packForest } from './packed-forest.ts';
import { structureRows } from './structure-rows.ts';

function chain(localIds: number[], minutes: number[] = [], name = 'c'): Row[] {
  return localIds.map((localId, i) => ({
    id: `${name}${i}`,
    parent: i === 0 ? undefined : `${name}${i - 1}`,
    text: name,
    label: i === localIds.length - 1 ? 'x' : undefined,
    localId,
    minutes: minutes[i] ?? null,
  }));
}

/** Each feature that has a value, in its words. */
function said(rows: Row[], control: Control | null = null) {
  return structureRows(packForest(forestOf(rows)), 'train', control).map((row) =>
    Object.fromEntries(
      STRUCTURE_FEATURE_NAMES.flatMap((name, i) =>
        row[i] ? [[name, STRUCTURE_FEATURES[name].values[row[i] - 1]![1]]] : [],
      ),
    ),
  );
}

test('describes a chain', () => {
  expect(said(chain([0, 1, 1, 0, 2, 1], [0, 5, 6, 30, 100, 130]))).toEqual([
    {
      depth: "the message's depth is 4 to 5",
      wroteParent: 'someone else wrote the parent',
      wroteGrandparent: 'the parent answers someone else',
      wroteInitial: 'someone else started the thread',
      answersStarter: "the parent's author did not start the thread",
      parentContinues: 'the parent follows another author',
      turns: 'the count of turns is 4 to 5',
      users: 'the count of authors is 3',
      earlierMessages: "the author's earlier messages in the chain number 2",
      exchanges: "the two authors' earlier exchanges number 0",
      otherPath: 'both authors have had an exchange with the same third person',
      sinceParent: 'the message comes 10 to 60 minutes after the parent',
      sinceStart: 'the message comes 1 to 6 hours after the start of the thread',
    },
  ]);
});

test.each([
  [[0, 1, 0, 1], 'no third person', '2'],
  [[0, 1, 2, 3, 0], 'through two others', '0'],
  [[0, 1, 2, 3, 4, 5, 0], 'three others or more', '0'],
  [[0, 1, 2, 0, 1], 'the same third person', '1'],
])('in %j, the other path leaves out the direct exchanges', (ids, path, exchanges) => {
  const [{ otherPath, exchanges: counted }] = said(chain(ids)) as [Record<string, string>];
  expect(otherPath).toContain(path);
  expect(counted).toBe(`the two authors' earlier exchanges number ${exchanges}`);
});

test('an initial claim has only its depth, and data without times no time', () => {
  expect(said(chain([0], [0]))).toEqual([{ depth: "the message's depth is 0" }]);
  expect(Object.keys(said(chain([0, 1]))[0]!)).not.toContain('sinceParent');
});

test('a control takes the authors of another chain, and keeps its own times', () => {
  const rows = [...chain([0, 0], [0, 1], 'a'), ...chain([0, 1], [0, 500], 'b')];
  const [intact, shuffled] = [said(rows), said(rows, 'shuffled-authors')];
  expect(shuffled.map(({ wroteParent }) => wroteParent)).toEqual(
    intact.map(({ wroteParent }) => wroteParent).reverse(),
  );
  expect(shuffled.map(({ sinceParent }) => sinceParent)).toEqual(
    intact.map(({ sinceParent }) => sinceParent),
  );
  expect(intact[0]!.wroteParent).not.toBe(intact[1]!.wroteParent);
});
