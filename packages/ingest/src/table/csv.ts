import { UserError } from '@threadwise/contracts';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { count, type Repairs } from '../repairs.ts';
import { type Columns, countKnown, findColumns } from './columns.ts';
import type { TableRecord } from './records.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_LINES = 50;
const HEADER_CHARACTERS = 100_000;
const QUOTING = 'Put the whole cell in double quotes, and double each quote inside it.';

const LENIENT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** Rows are numbered as in a spreadsheet. */
export function csvRecords<Field extends string>(
  path: string,
  text: string,
  columns: Columns<Field>,
  repairs: Repairs,
): TableRecord<Field>[] {
  const { delimiter, row, offset } = findHeader(text, columns as Columns<string>);
  const placeOf = (index: number) => `${path}, row ${row + index}`;
  const [header = [], ...rows] = parseRows(text.slice(offset), delimiter, placeOf);
  const positions = findColumns(placeOf(0), header, columns);
  const fields = Object.keys(columns.rules) as Field[];
  const width = header.findLastIndex((name) => name !== '') + 1;
  // Editors drop blank cells from the end of a row, but one that ends before these is part of a broken row.
  const needed = fields.filter((field) => columns.rules[field].required && field !== 'label');

  // Some programs end every row with a delimiter. In one row alone, a blank cell too many means that a text was split.
  const filled = rows.filter((values) => values.some((value) => value !== ''));
  const longest = Math.max(
    header.length,
    filled.reduce((least, { length }) => Math.min(least, length), Infinity),
  );

  return rows.flatMap((values, index) => {
    if (values.every((value) => value === '')) return [];
    if ([...positions.values()].every((position) => values[position] === header[position])) {
      count(repairs, 'repeated-header');
      return [];
    }
    const place = placeOf(index + 1);
    const spills = values.length > longest || values.slice(header.length).some((value) => value !== '');
    if (spills || needed.some((field) => positions.get(field)! >= values.length)) {
      throw new UserError(
        `${place}: it has ${values.length} cell${values.length === 1 ? '' : 's'}, but the header has ${width}. ` +
          `If it is a note, remove it. If a text holds ${JSON.stringify(delimiter)} or a line break: ${QUOTING}`,
      );
    }
    if (values.length < width) count(repairs, 'short-row');
    const cells = fields.map((field) => [field, values[positions.get(field) ?? -1] ?? '']);
    return [{ place, cells: Object.fromEntries(cells) as Record<Field, string> }];
  });
}

/** The header is the line, near the top, in which some delimiter sets apart the most known names. */
function findHeader(text: string, columns: Columns<string>) {
  let best = { delimiter: ',', row: 1, offset: 0, known: 0, cells: 0 };
  const lines = [...text.slice(0, HEADER_CHARACTERS).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)];
  for (const [index, line] of lines.slice(0, HEADER_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = line[1]!.replaceAll('"', '').split(delimiter);
      const known = countKnown(names, columns);
      // With no known name in sight, the first line that has several cells is the one to complain about.
      if (known > best.known || (best.known === 0 && best.cells < 2 && names.length > best.cells)) {
        best = { delimiter, row: index + 1, offset: line.index, known, cells: names.length };
      }
    }
  }
  return best;
}

function parseRows(text: string, delimiter: string, placeOf: (index: number) => string): string[][] {
  const rows: string[][] = [];
  const keep = ({ record, raw }: { record: string[]; raw: string }) => {
    for (const cells of settleQuotes(record, raw, delimiter, rows[0]?.length))
      rows.push(cells.map((cell) => cell.trim()));
    return null;
  };
  try {
    parse(text, { ...LENIENT, delimiter, raw: true, on_record: keep as unknown as Options['on_record'] });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(
      `${placeOf(rows.length)}: a double quote is not closed where its cell ends. ${QUOTING}`,
    );
  }
  return rows;
}

/** The row, or rows, that a leniently parsed record stands for. `width` is the header's. */
function settleQuotes(record: string[], raw: string, delimiter: string, width?: number): string[][] {
  const spansLines = record.some((cell) => /[\r\n]/.test(cell));
  // The lenient parser leaves the quotes on a cell whose closing quote is followed by a space.
  if (!spansLines && !record.some((cell) => cell.startsWith('"'))) return [record];

  // Tab-separated files are often written with no quoting, and then lines that are each a whole row are rows.
  const lines = raw.split(/\r\n?|\n/).flatMap((line) => (line === '' ? [] : [line.split(delimiter)]));
  if (spansLines && delimiter === '\t' && lines.every(({ length }) => length === width)) return lines;
  try {
    return parse(raw, { ...LENIENT, delimiter, relax_quotes: false, rtrim: true, skip_empty_lines: true });
  } catch (error) {
    // A stray quote within one line is harmless. One that reaches over a line end may have swallowed rows.
    if (spansLines) throw error;
    return [record];
  }
}
