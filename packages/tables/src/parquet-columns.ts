import type { ParquetTable } from '@threadwise/contracts';
import { createPacker, packedTexts, type Texts } from './packed.ts';
import { readGroups } from './parquet-table.ts';

/** The columns of a table of texts and integers, packed. A null is an empty text, or -1. */
export type Columns<Row> = { [Name in keyof Row]: [Row[Name]] extends [string | null] ? Texts : Int32Array };

type Cell = Uint8Array | number | null;

/** Reads some of a table's columns. It decodes no text, and keeps no object for a row. */
export async function readColumns<Row, Name extends keyof Row & string>(
  path: string,
  table: ParquetTable<Row>,
  names: Name[],
): Promise<Columns<Pick<Row, Name>>> {
  const columns = names.map((name) =>
    table.columns[name].startsWith('text') ? textColumn() : integerColumn(),
  );
  const options = { columns: names, parsers: { stringFromBytes: (bytes: Uint8Array) => bytes } };
  for await (const group of readGroups(path, table, options)) {
    names.forEach((name, i) => columns[i]!.add((group as Record<Name, Cell>[]).map((row) => row[name])));
  }
  return Object.fromEntries(names.map((name, i) => [name, columns[i]!.finish()])) as Columns<Pick<Row, Name>>;
}

function textColumn() {
  const packer = createPacker<Uint8Array>(Uint8Array);
  return {
    add(cells: Cell[]) {
      for (const cell of cells as (Uint8Array | null)[]) {
        if (cell) packer.append(cell);
        packer.endRow();
      }
    },
    finish: () => packedTexts(packer),
  };
}

function integerColumn() {
  const packer = createPacker<Int32Array>(Int32Array);
  return {
    add: (cells: Cell[]) =>
      packer.append(new Int32Array((cells as (number | null)[]).map((cell) => cell ?? -1))),
    finish: () => packer.finish()[0],
  };
}
