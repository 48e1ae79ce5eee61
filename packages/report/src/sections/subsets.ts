import { type Results, SCORE_NAMES } from '@threadwise/contracts';
import { nameFor } from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { type Column, defineTable, spreadColumn, textColumn } from '../table.ts';
import { counted, listed } from '../wording.ts';

const CHOSEN = 'v';

/** Where a subset's own page lies, from the page of the mean. */
export function subsetFolder(place: number, name: string): string {
  return `subsets/${nameFor('subset', place, name)}`;
}

export function subsetsSection(results: Results): Section | null {
  const { task, systems, subsets } = results;
  if (subsets.length === 0) return null;
  const leftOut = subsets.filter(({ inMean }) => !inMean).map(({ name }) => name);
  const table = defineTable([...systems.keys()], {
    name: 'subsets',
    caption: `Test ${SCORE_NAMES[task]} by subset`,
    columns: [
      textColumn('System', (row) => systems[row]!.name),
      ...subsets.map((subset) => scoreColumn(subset.name, subset)),
      scoreColumn('Mean', results),
    ],
    notes: [
      `${CHOSEN} marks the system that was chosen on validation, which need not be the best on test.`,
      leftOut.length > 0 && `The mean leaves out ${listed(leftOut)}.`,
    ],
  });
  const links = subsets.map(({ name, data }, place) => ({
    href: `${subsetFolder(place, name)}/index.html`,
    text: `${name} (${counted(data.splits.test.items, 'test item')})`,
  }));
  return {
    id: 'subsets',
    title: 'Subsets',
    blocks: [
      { table },
      'Each subset has a page of its own, with its labels, settings, tests and data.',
      { links },
    ],
  };
}

function scoreColumn(
  heading: string,
  { systems, verdict }: Pick<Results, 'systems' | 'verdict'>,
): Column<number> {
  const column = spreadColumn(heading, (row: number) => systems[row]!.score);
  return {
    ...column,
    cell: (row) => ({ ...column.cell(row), marks: systems[row]!.name === verdict.headline ? CHOSEN : '' }),
  };
}
