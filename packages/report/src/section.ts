import type { Chart } from './charts/chart.ts';
import type { Markup } from './page/markup.ts';
import type { Table } from './table.ts';

export interface Link {
  href: string;
  text: string;
}

/** A string is a paragraph, and `false` is nothing. Every table and chart is also written to a file. */
export type Block =
  | string
  | false
  | { table: Table }
  | { charts: Chart[] }
  | { markup: Markup }
  | { links: Link[] }
  | { row: Block[] }
  | { summary: string; folded: Block[] };

/** A part of the report, as data. A function that makes one returns null when there is nothing to show. */
export interface Section {
  id: string;
  title: string;
  blocks: Block[];
}

export function leaves(blocks: Block[]): Exclude<Block, string | false>[] {
  return blocks
    .filter((block) => typeof block === 'object')
    .flatMap((block) =>
      'folded' in block ? leaves(block.folded) : 'row' in block ? leaves(block.row) : [block],
    );
}
