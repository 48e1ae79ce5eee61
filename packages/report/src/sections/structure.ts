import type { Results, Slice } from '@threadwise/contracts';
import { type Chart, extent, labelledAxis, labelledLegend, THIRD, whisker } from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, spreadColumn, textColumn } from '../table.ts';
import { counted } from '../wording.ts';

const TITLES: Record<Slice['by'], string> = {
  complexity: 'Simple and complex chains',
  turns: 'Complex chains by turns',
  users: 'Complex chains by users',
};

const BIN_COLOURS = ['#0072b2', '#e69f00', '#009e73'];
const BIN_SHAPES = ['circle', 'square', 'diamond'];

/** The paper's Figure 5. */
export function structureSection({ slices, systems }: Results): Section {
  const section = { id: 'structure', title: 'Discussion structure' };
  const scored = slices.filter(({ bins }) => bins.some(({ scores }) => scores.length > 0));
  if (scored.length === 0) {
    return { ...section, blocks: ['Scores by the structure of a chain need data with replies and authors.'] };
  }
  const scores = scored.flatMap(({ bins }) => bins.flatMap((bin) => bin.scores));
  const names = systems
    .map(({ name }) => name)
    .filter((name) => scores.some(({ system }) => system === name));
  const domain = extent(
    scores.map(({ macroF1 }) => whisker(macroF1)).flatMap(({ low, high }) => [low, high]),
  );
  const table = defineTable(
    slices.flatMap(({ by, bins }) => bins.map((bin) => ({ by, ...bin }))),
    {
      name: 'structure',
      caption: 'Test macro-F1 by the structure of the chain',
      columns: [
        textColumn('Chains', ({ by, name }) => (by === 'complexity' ? name : `complex, ${name} ${by}`)),
        countColumn('Items', ({ items }) => items),
        ...names.map((name) =>
          spreadColumn(
            name,
            (bin: Slice['bins'][number]) => bin.scores.find(({ system }) => system === name)?.macroF1,
          ),
        ),
      ],
    },
  );
  return {
    ...section,
    blocks: [
      "A turn is a run of one author's claims. A chain is complex if some author takes two turns or more, and " +
        'otherwise simple. Whiskers are one standard deviation over runs; they do not show the further ' +
        'uncertainty of a bin with few items.',
      scored.length < slices.length && 'No test chain is complex, so there are no scores by turns or users.',
      { charts: scored.map((slice) => sliceChart(slice, names, domain)) },
      { summary: 'The numbers', folded: [{ table }] },
    ],
  };
}

function sliceChart({ by, bins }: Slice, names: string[], domain: [number, number]): Chart {
  const values = bins.flatMap(({ scores }, bin) =>
    scores.map(({ system, macroF1 }) => ({ bin, system: names.indexOf(system), ...whisker(macroF1) })),
  );
  const legend = (range: string[]) => {
    const channel = labelledLegend('bin', range.slice(0, bins.length));
    return { ...channel, legend: { ...channel.legend, columns: 1 } };
  };
  const x = {
    type: 'quantitative',
    title: 'Test macro-F1',
    scale: { domain, nice: true, zero: false },
  } as const;
  return {
    name: `structure-${by}`,
    title: TITLES[by],
    width: THIRD,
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
