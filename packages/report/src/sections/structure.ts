import { type Results, SCORE_NAMES, type Slice } from '@threadwise/contracts';
import {
  type Chart,
  HALF,
  labelledAxis,
  labelledLegend,
  scaleDomain,
  THIRD,
  whisker,
} from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, spreadColumn, type Table, textColumn } from '../table.ts';
import { counted } from '../wording.ts';

type Bin = Slice['bins'][number];

const TITLES: Record<Slice['by'], string> = {
  complexity: 'Simple and complex chains',
  turns: 'Complex chains by turns',
  users: 'Complex chains by users',
};

const BIN_COLOURS = ['#0072b2', '#e69f00', '#009e73'];
const BIN_SHAPES = ['circle', 'square', 'diamond'];

/** The score of a smaller bin is mostly noise, and would stretch the scale of the others. */
const FEWEST_ITEMS_DRAWN = 10;
const isDrawn = ({ items }: Bin) => items >= FEWEST_ITEMS_DRAWN;

/** Figure 5 of Penzo et al. */
export function structureSection({ task, slices, subsets, data }: Results): Section | null {
  if (!data.hasReplies || subsets.length > 0) return null;
  const scoreName = `Test ${SCORE_NAMES[task]}`;
  const section = { id: 'structure', title: 'Discussion structure' };
  const bins = slices.flatMap((slice) => slice.bins);
  const names = [...new Set(bins.flatMap(({ scores }) => scores.map(({ system }) => system)))];
  if (names.length === 0) {
    return { ...section, blocks: ['Scores by the structure of a chain need test replies with authors.'] };
  }
  const whiskers = bins.filter(isDrawn).flatMap(({ scores }) => scores.map(({ score }) => whisker(score)));
  const domain = scaleDomain(whiskers.flatMap(({ low, high }) => [low, high]));
  const drawn = slices.filter((slice) => slice.bins.some(isDrawn));
  return {
    ...section,
    blocks: [
      "A turn is a run of one author's claims. A chain is complex if some author takes two turns or more, and " +
        'otherwise simple.' +
        (drawn.length > 0
          ? ' Whiskers are one standard deviation over runs, and do not show the further uncertainty of a small bin.'
          : '') +
        (bins.every(isDrawn) ? '' : ` Bins with fewer than ${FEWEST_ITEMS_DRAWN} items are not drawn.`),
      { charts: drawn.map((slice) => sliceChart(slice, names, domain, scoreName)) },
      { summary: 'The numbers', folded: [{ table: sliceTable(slices, names, scoreName) }] },
    ],
  };
}

function sliceTable(slices: Slice[], names: string[], scoreName: string): Table {
  const rows = slices.flatMap(({ by, bins }) => bins.map((bin) => ({ by, ...bin })));
  return defineTable(rows, {
    name: 'structure',
    caption: `${scoreName} by the structure of the chain`,
    columns: [
      textColumn('Chains', ({ by, name }) => (by === 'complexity' ? name : `complex, ${name} ${by}`)),
      countColumn('Items', ({ items }) => items),
      ...names.map((name) =>
        spreadColumn(name, ({ scores }: Bin) => scores.find(({ system }) => system === name)?.score),
      ),
    ],
  });
}

function sliceChart(slice: Slice, names: string[], domain: [number, number], scoreName: string): Chart {
  const bins = slice.bins.filter(isDrawn);
  const values = bins.flatMap(({ scores }, bin) =>
    scores.map(({ system, score }) => ({ bin, system: names.indexOf(system), ...whisker(score) })),
  );
  const legend = (range: string[]) => {
    const channel = labelledLegend('bin', range.slice(0, bins.length));
    return { ...channel, legend: { ...channel.legend, columns: 1 } };
  };
  const x = {
    type: 'quantitative',
    title: scoreName,
    scale: { domain, nice: true, zero: false },
  } as const;
  return {
    name: `structure-${slice.by}`,
    title: TITLES[slice.by],
    width: names.some(({ length }) => length > 12) ? HALF : THIRD,
    labels: { system: names, bin: bins.map(({ name, items }) => `${name} (${counted(items, 'item')})`) },
    spec: {
      height: 38 * names.length,
      data: { values },
      encoding: {
        y: { ...labelledAxis('system'), scale: { paddingInner: 0.4 } },
        yOffset: { field: 'bin', type: 'ordinal' },
        color: legend(BIN_COLOURS),
      },
      layer: [
        {
          mark: { type: 'rule', strokeWidth: 1.5 },
          encoding: { x: { ...x, field: 'low' }, x2: { field: 'high' } },
        },
        {
          mark: { type: 'point', filled: true, size: 45, opacity: 1 },
          encoding: { x: { ...x, field: 'mean' }, shape: legend(BIN_SHAPES) },
        },
      ],
    },
  };
}
