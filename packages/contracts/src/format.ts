import type * as z from 'zod';

/** Every artifact carries its kind and version, so that a later layout can tell it apart and migrate it. */
export interface Format {
  kind: string;
  version: number;
}

type Column<T> = [T] extends [string]
  ? 'text'
  : [T] extends [string | null]
    ? 'text?'
    : [T] extends [number]
      ? 'integer' | 'number'
      : [T] extends [number | null]
        ? 'integer?'
        : [T] extends [boolean]
          ? 'boolean'
          : 'numbers';

export interface ParquetTable<Row> extends Format {
  columns: { [Name in keyof Row]: Column<Row[Name]> };
}

/** An Arrow IPC file of sequences, with one text column beside them. */
export interface TokenTable<Column extends string> extends Format {
  column: Column;
}

export interface JsonArtifact<T> extends Format {
  schema: z.ZodType<T>;
  /** For each earlier version that users may have stored: its value in the layout of the next. */
  migrations?: Record<number, (old: Record<string, unknown>) => Record<string, unknown>>;
}
