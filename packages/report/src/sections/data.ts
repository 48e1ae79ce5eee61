import { type Results, type Split, SPLITS } from '@threadwise/contracts';
import { ACCENT, type Chart, extent, THIRD } from '../charts/chart.ts';
import type { Block, Section } from '../section.ts';
import { type Column, countColumn, defineTable, numberColumn, type Table, textColumn } from '../table.ts';
import { counted, fixed, grouped, listed } from '../wording.ts';

type Data = Results['data'];

const SPLIT_NAMES: Record<Split, string> = { train: 'Training', validation: 'Validation', test: 'Test' };

/** A mean over subsets has no data of its own. */
export function dataSection(results: Results): Section | null {
  const { data, classes, subsets } = results;
  if (subsets.length > 0) return null;
  const { hasReplies } = data;
  const sized = (count: number, noun: string, threads: number) =>
    counted(count, noun) + (hasReplies ? ` in ${counted(threads, 'thread')}` : '');
  const sizes = usedSplits(data).map((split) => {
    const { items, threads } = data.splits[split];
    return `${sized(items, 'item', threads)} for ${SPLIT_NAMES[split].toLowerCase()}`;
  });
  return {
    id: 'data',
    title: 'Data',
    blocks: [
      `${sized(data.messages, hasReplies ? 'message' : 'text', data.threads)}, read in the ${data.layout} ` +
        `layout. The ${data.splitMethod} split has ${listed(sizes)}.`,
      data.splits.validation.items > 0 &&
        results.systems.some(({ folds }) => folds !== null) &&
        'Cross-validated systems pool the training and validation items.',
      classes.length > 0 && { table: labelTable(data, classes) },
      hasReplies && { charts: lengthCharts(data) },
      hasReplies && { summary: 'Chain lengths as numbers', folded: [{ table: lengthTable(data) }] },
      truncation(results),
      data.repairs.length > 0 ? { table: repairTable(data) } : 'The data needed no repairs.',
    ],
  };
}

function usedSplits({ splits }: Data): Split[] {
  return SPLITS.filter((split) => splits[split].items > 0);
}

function labelTable(data: Data, classes: string[]): Table {
  const shareColumn = (split: Split): Column<number> => {
    const [heading, { labels }] = [SPLIT_NAMES[split], data.splits[split]];
    return {
      heading,
      align: 'right',
      cell: (i) => ({ text: `${grouped(labels[i]!.items)} (${fixed(labels[i]!.percent)}%)` }),
      fields: [
        { heading: `${heading} items`, value: (i) => labels[i]!.items },
        { heading: `${heading} %`, value: (i) => labels[i]!.percent },
      ],
    };
  };
  return defineTable([...classes.keys()], {
    name: 'labels',
    caption: 'Items by label',
    columns: [textColumn('Label', (i) => classes[i]), ...usedSplits(data).map(shareColumn)],
  });
}

/** Figure 7 of Penzo et al., with a chart for each split. */
function lengthCharts(data: Data): Chart[] {
  const { splits } = data;
  const lengths = SPLITS.flatMap((split) => splits[split].chainLengths);
  const [shortest, longest] = extent(lengths.map(({ claims }) => claims));
  const [, tallest] = extent(lengths.map((length) => length.percent));
  const log = longest > 60;
  return usedSplits(data).map((split) => ({
    name: `chain-lengths-${split}`,
    title: `Chain lengths: ${SPLIT_NAMES[split].toLowerCase()}`,
    width: THIRD,
    spec: {
      height: 130,
      data: {
        values: splits[split].chainLengths.map((bar) => ({
          ...bar,
          from: bar.claims - 0.35,
          to: bar.claims + 0.35,
        })),
      },
      encoding: {
        x: {
          field: 'from',
          type: 'quantitative',
          title: log ? 'Claims (log scale)' : 'Claims',
          scale: { type: log ? 'log' : 'linear', domain: [shortest - 0.5, longest + 0.5], nice: false },
          axis: { grid: false, tickMinStep: 1, format: ',d' },
        },
        x2: { field: 'to' },
        y: {
          field: 'percent',
          type: 'quantitative',
          title: '% of items',
          scale: { domain: [0, tallest], nice: true },
        },
        y2: { datum: 0 },
      },
      // The stroke keeps the thin bars of a long tail in sight.
      layer: [{ mark: { type: 'rect', color: ACCENT, stroke: ACCENT, strokeWidth: 0.6 } }],
    },
  }));
}

function lengthTable({ splits }: Data): Table {
  return defineTable(
    SPLITS.flatMap((split) => splits[split].chainLengths.map((length) => ({ split, ...length }))),
    {
      name: 'chain-lengths',
      caption: 'Items by the number of claims in their chain',
      columns: [
        textColumn('Split', ({ split }) => split),
        countColumn('Claims', ({ claims }) => claims),
        countColumn('Items', ({ items }) => items),
        numberColumn('% of the split', (length) => length.percent),
      ],
    },
  );
}

/** Table 4 of Penzo et al. */
function truncation({ systems }: Results): Block {
  const all = systems.flatMap(({ name, truncation }) =>
    truncation ? SPLITS.map((split) => ({ name, split, ...truncation[split] })) : [],
  );
  const rows = all.filter(({ truncated }) => truncated > 0);
  if (rows.length === 0) return all.length > 0 && 'Every input fitted the encoder, so nothing was truncated.';
  const table = defineTable(rows, {
    name: 'truncation',
    caption: 'Inputs that were truncated to fit the encoder',
    columns: [
      textColumn('System', ({ name }) => name),
      textColumn('Split', ({ split }) => split),
      countColumn('Items', ({ truncated }) => truncated),
      numberColumn(
        '% of the split',
        (row) => row.percent,
        (value) => fixed(value, 2),
      ),
      numberColumn('Claims dropped', ({ meanClaimsDropped }) => meanClaimsDropped),
      numberColumn('Claims before', ({ meanClaimsBefore }) => meanClaimsBefore),
      countColumn('With a text cut', ({ shortened }) => shortened),
    ],
    notes: [
      'Claims are means over the truncated items.',
      rows.length < all.length && 'Systems and splits with no truncation are left out.',
    ],
  });
  return { summary: 'Truncated inputs', folded: [{ table }] };
}

function repairTable({ repairs }: Data): Table {
  return defineTable(repairs, {
    name: 'repairs',
    caption: 'Repairs made while reading the data',
    columns: [
      textColumn('Found', ({ kind }) => kind),
      countColumn('Count', ({ count }) => count),
      textColumn('What was done', ({ rule }) => rule),
    ],
  });
}
