import type { Spread } from '@threadwise/contracts';
import type { TopLevelSpec } from 'vega-lite';

type Layered = Extract<TopLevelSpec, { layer: unknown }>;

/**
 * A Vega-Lite chart. Vega compiles parts of a spec into expressions and keeps categories as keys of plain
 * objects, so users' text never goes into `spec`: its data holds indices into `labels`, which guides look up.
 */
export interface Chart {
  /** The name of its file. */
  name: string;
  title: string;
  /** In pixels, guides included. */
  width: number;
  labels?: Record<string, string[]>;
  spec: Pick<Layered, 'data' | 'encoding' | 'layer' | 'height'>;
}

/** Two or three of them fill a row of the page, and either fits a phone. */
export const HALF = 420;
export const THIRD = 304;

export const INK = '#1d2430';
export const ACCENT = '#1f5fa8';
export const MUTED = '#98a0ad';
/** Okabe and Ito's, which colour-blind readers can tell apart. */
export const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#1d2430'];

/** An ordinal channel whose `field` holds indices into `labels[field]`, for an axis. */
export function labelledAxis(field: string, title: string | null = null) {
  const axis = { labelExpr: `${field}[datum.value]`, title, ticks: false, labelPadding: 8 };
  return { field, type: 'ordinal', axis } as const;
}

/** The same for a legend. `range` holds a colour or a shape for each label. */
export function labelledLegend(field: string, range: string[]) {
  return {
    field,
    type: 'nominal',
    scale: { domain: range.map((_, i) => i), range },
    legend: { labelExpr: `${field}[datum.value]` },
  } as const;
}

/** The fields for a score with a whisker of one standard deviation, which stops at the ends of the scale. */
export function whisker({ mean, sd }: Spread) {
  return { mean, low: Math.max(0, mean - sd), high: Math.min(100, mean + sd) };
}

/** The least and greatest value, to give several charts one scale. */
export function extent(values: number[]): [number, number] {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** The extent of scores or losses. That of a lone value is widened, or it would be the only tick, with all its digits. */
export function scaleDomain(values: number[]): [number, number] {
  const [low, high] = extent(values);
  const top = Math.max(1, Math.ceil(high));
  return high - low > 1e-6 ? [low, high] : [top - 1, top];
}

/** A file name for a chart of one system. Its row in the results keeps names apart that differ only in symbols. */
export function nameFor(kind: string, row: number, system: string): string {
  const words = system.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return [kind, row + 1, ...words].join('-').slice(0, 60);
}
