import type { Spread, SystemResult } from '@threadwise/contracts';
import { BLANK, fixed, grouped, sdOf, setting, spread } from './wording.ts';

type Datum = string | number | null;

export interface Cell {
  text: string;
  /** Significance marks, set after the text. */
  marks?: string;
  strong?: boolean;
}

/** How a column reads a row: rounded for people, and as one or more unrounded fields for CSV. */
export interface Column<Row> {
  heading: string;
  align: 'left' | 'right';
  cell: (row: Row) => Cell;
  fields: { heading: string; value: (row: Row) => Datum }[];
}

/** A table as data, from which every format is written. No text in it is escaped. */
export interface Table {
  /** The name of its files. */
  name: string;
  caption: string;
  notes: string[];
  columns: { heading: string; align: 'left' | 'right' }[];
  rows: Cell[][];
  /** For CSV, with the headings first. */
  records: Datum[][];
}

interface Definition<Row> {
  name: string;
  caption: string;
  notes?: (string | false)[];
  columns: (Column<Row> | false)[];
}

/** A column in which no row has a value is left out, as is one given as `false`. */
export function defineTable<Row>(rows: Row[], { notes = [], ...definition }: Definition<Row>): Table {
  const columns = definition.columns
    .filter((column) => column !== false)
    .filter((column) => rows.some((row) => column.fields.some(({ value }) => value(row) !== null)));
  const fields = columns.flatMap((column) => column.fields);
  return {
    ...definition,
    notes: notes.filter((note) => note !== false),
    columns: columns.map(({ heading, align }) => ({ heading, align })),
    rows: rows.map((row) => columns.map((column) => column.cell(row))),
    records: [
      fields.map(({ heading }) => heading),
      ...rows.map((row) => fields.map(({ value }) => value(row))),
    ],
  };
}

export function captionOf({ caption }: Table, synthetic: boolean): string {
  return synthetic ? `${caption} (synthetic data)` : caption;
}

export function textColumn<Row>(heading: string, read: (row: Row) => string | null | undefined): Column<Row> {
  return {
    heading,
    align: 'left',
    cell: (row) => ({ text: read(row) ?? BLANK }),
    fields: [{ heading, value: (row) => read(row) ?? null }],
  };
}

export function numberColumn<Row>(
  heading: string,
  read: (row: Row) => number | null | undefined,
  show: (value: number) => string = fixed,
): Column<Row> {
  const value = (row: Row) => read(row) ?? null;
  return {
    heading,
    align: 'right',
    cell: (row) => {
      const number = value(row);
      return { text: number === null ? BLANK : show(number) };
    },
    fields: [{ heading, value }],
  };
}

export function countColumn<Row>(
  heading: string,
  read: (row: Row) => number | null | undefined,
): Column<Row> {
  return numberColumn(heading, read, grouped);
}

export function spreadColumn<Row>(
  heading: string,
  read: (row: Row) => Spread | null | undefined,
): Column<Row> {
  return {
    heading,
    align: 'right',
    cell: (row) => {
      const value = read(row);
      return { text: value ? spread(value) : BLANK };
    },
    fields: [
      { heading, value: (row) => read(row)?.mean ?? null },
      { heading: `${heading} sd`, value: (row) => sdOf(read(row)) },
    ],
  };
}

/** One training setting. It is blank in a row whose model has no such setting. */
export function settingColumn<Row extends Pick<SystemResult, 'settings'>>(
  heading: string,
  key: string,
): Column<Row> {
  return {
    heading,
    align: 'right',
    cell: ({ settings }) => ({ text: settings[key] === undefined ? BLANK : setting(settings[key]) }),
    fields: [{ heading, value: ({ settings }) => settings[key] ?? null }],
  };
}
