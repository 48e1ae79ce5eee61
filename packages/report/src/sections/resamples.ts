import { type Results, SCORE_NAMES } from '@threadwise/contracts';
import { dotChart } from '../charts/dots.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, numberColumn, spreadColumn, textColumn } from '../table.ts';
import { capitalised, fixed, pValue, signed } from '../wording.ts';

/** The score distributions of Ferreira and Vlachos. */
export function resamplesSection({ task, resamples: { systems, pairs } }: Results): Section | null {
  if (systems.length === 0) return null;
  const scoreName = capitalised(SCORE_NAMES[task]);
  const chart = dotChart({
    name: 'resamples',
    title: 'Each resample, and the mean',
    axis: `${scoreName} on the items held out`,
    systems: systems.map(({ name, score, scores }) => ({
      name,
      mean: score.mean,
      dots: scores.map((value) => ({ score: value, reported: true })),
    })),
  });
  const scoreTable = defineTable(systems, {
    name: 'resamples',
    caption: `${scoreName} over resampled splits`,
    columns: [
      textColumn('System', ({ name }) => name),
      spreadColumn(scoreName, ({ score }) => score),
      countColumn('Resamples', ({ score }) => score.n),
    ],
  });
  const testTable = defineTable(pairs, {
    name: 'welch-tests',
    caption: "Welch's t-tests on the resampled scores",
    columns: [
      textColumn('System', ({ system }) => system),
      textColumn('Against', ({ against }) => against),
      numberColumn('Difference', ({ difference }) => difference, signed),
      numberColumn(
        't',
        ({ t }) => t,
        (t) => fixed(t, 2).replace('-', '−'),
      ),
      numberColumn('Degrees of freedom', ({ df }) => df),
      numberColumn('p', ({ p }) => p, pValue),
    ],
    notes: ['Two-sided, and not corrected for the number of pairs.'],
  });
  return {
    id: 'resamples',
    title: 'Resampled splits',
    blocks: [
      'All the labelled items are pooled and split afresh, many times. Each system is fitted again on every split, ' +
        'with its chosen settings. The splits overlap, and the settings were chosen on part of the pool, so the tests ' +
        'overstate how sure a difference is. The verdict does not rest on them.',
      { row: [{ charts: [chart] }, { table: scoreTable }] },
      pairs.length > 0 && { table: testTable },
    ],
  };
}
