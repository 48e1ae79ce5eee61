import type { ReportSettings, Results, SystemResult } from '@threadwise/contracts';
import type { Column } from '../table.ts';
import { BLANK, fixed, listed } from '../wording.ts';

export type Published = NonNullable<ReportSettings['published']>;
type Figures = Published['scores'][number];

export type Metric = Results['metric'] | 'exactMatch';

/** The figures for the page of one subset, or, with null, all that no subset's page shows. */
export function publishedFor(
  published: Published | undefined,
  subset: string | null,
  { subsets }: Results,
): Published | undefined {
  const pageOf = (figures: Figures) => subsets.find(({ name }) => name === figures.subset)?.name ?? null;
  const scores = (published?.scores ?? [])
    .filter((figures) => pageOf(figures) === subset)
    .map((figures) => (subset === null ? figures : { ...figures, subset: undefined }));
  return published && scores.length > 0 ? { ...published, scores } : undefined;
}

export function publishedColumn(
  heading: string,
  metric: Metric,
  { scores }: Published,
  results: Results,
): Column<SystemResult> {
  const find = (row: SystemResult) =>
    scores.find((figures) => belongTo(figures, row) && figures[metric] !== undefined);
  const sd = (row: SystemResult) => (metric === results.metric ? find(row)?.sd : undefined);
  return {
    heading,
    align: 'right',
    cell: (row) => ({ text: figure(find(row)?.[metric], sd(row)) }),
    fields: [
      { heading, value: (row) => find(row)?.[metric] ?? null },
      ...(metric === results.metric
        ? [{ heading: `${heading} sd`, value: (row: SystemResult) => sd(row) ?? null }]
        : []),
    ],
  };
}

export function publishedNotes({ source, note, scores }: Published, results: Results): (string | false)[] {
  const unmatched = scores
    .filter((figures) => !results.systems.some((row) => belongTo(figures, row)))
    .map(({ system, subset, sd, ...figures }) =>
      [
        system,
        subset && `on ${subset}`,
        figures[results.metric] !== undefined && figure(figures[results.metric], sd),
      ]
        .filter(Boolean)
        .join(' '),
    );
  return [
    `Published figures are from ${source}.`,
    note ?? false,
    unmatched.length > 0 && `Published but not run here: ${listed(unmatched)}.`,
  ];
}

function belongTo({ system, subset }: Figures, { name }: SystemResult): boolean {
  return system === name && subset === undefined;
}

function figure(score: number | undefined, sd: number | undefined): string {
  if (score === undefined) return BLANK;
  return sd === undefined ? fixed(score) : `${fixed(score)} ± ${fixed(sd)}`;
}
