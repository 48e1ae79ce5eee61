// The delimiter is the one under which the header has the most known names, and a cell that starts with a double
// quote is quoted as in RFC 4180.
import { pipeline } from 'node:stream/promises';
import { UserError } from '@threadwise/contracts';
import { CsvError, type Options, Parser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { textChunks } from '../files.ts';
import { quoteAll } from '../quote.ts';
import { MAX_ROW_BYTES } from '../values.ts';
import { type Columns, countKnown } from './columns.ts';
import type { Grid } from './grid.ts';
import { chooseHeader, topRows } from './header.ts';
import { type Layout, remedyFor } from './layout.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A row, before the delimiter is known: a line, and any more that a quoted cell runs over. */
const ROW = /((?:(?<=^|[,;\t|]) *(?:"[^"]*")+(?=[,;\t|]|$)|[^\r\n])*)(?:\r\n?|\n|$)/gm;
const QUOTING = 'put the whole cell in double quotes, and double each quote inside it';
const BLANK_LINE = [''];

const QUOTINGS = { double: {}, backslash: { escape: '\\' }, none: { quote: false } };

/** `head` is the start of the file's text. Rows are numbered as in a spreadsheet. */
export async function csvGrid<Field extends string>(
  path: string,
  head: string,
  columns: Columns<Field>,
  layout: Layout,
): Promise<Grid> {
  const { delimiter, row, offset, rowsAbove } = findHeader(path, head, columns, layout);
  const dialect: Options = {
    ...QUOTINGS[layout.quoting ?? 'double'],
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    // Together, these let a quote stand within an unquoted cell, and let only spaces follow a closing one.
    relax_quotes: true,
    trim: true,
    skip_empty_lines: true,
  };
  const placeOf = (index: number) => `${path}, row ${row + index}`;
  const rows: string[][] = [];
  // R quotes every text, the header's too, and so tells a missing value from the text "NA".
  const quotesTexts = head[offset] === '"';
  let [sinceRow, blankLines] = [0, 0];
  // The parser skips blank lines many times faster than it gives them, but they count as rows.
  const countBlankLines = () => {
    for (; blankLines < parser.info.empty_lines; blankLines++) rows.push(BLANK_LINE);
  };
  const keep = ({ record, raw }: { record: string[]; raw: string }) => {
    countBlankLines();
    sinceRow = 0;
    const clean = (cell: string) =>
      quotesTexts && cell === 'NA' && !raw.includes('"NA"') ? '' : cell.trim();
    if (layout.quoting === undefined && delimiter === '\t' && holdsRows(raw, rows[0]?.length)) {
      const remedy = remedyFor(
        layout,
        'quoting',
        'none if they are rows or double if not',
        'save it with commas',
      );
      throw new UserError(
        `${placeOf(rows.length)}: a quoted cell runs over lines that each look like a row. ${remedy}`,
      );
    }
    const isEscaped = layout.quoting === 'backslash' && raw.includes('\\');
    rows.push((isEscaped ? parse(withBackslashesKept(raw), dialect)[0]! : record).map(clean));
    return null;
  };
  const parser = new Parser({
    ...dialect,
    max_record_size: MAX_ROW_BYTES,
    raw: true,
    on_record: keep as unknown as Options['on_record'],
  });
  // The parser's own limit counts only what is inside cells.
  async function* bounded(chunks: AsyncIterable<string>) {
    for await (const chunk of chunks) {
      yield chunk;
      if ((sinceRow += chunk.length) <= MAX_ROW_BYTES + 2 * chunk.length) continue;
      throw new UserError(
        `${placeOf(rows.length)}: a row, or a run of blank lines, is over the limit of ${MAX_ROW_BYTES / 1e6} MB. Remove it.`,
      );
    }
  }
  try {
    await pipeline(bounded(textFrom(offset, path)), parser.resume());
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    countBlankLines();
    const cause = 'a double quote is not closed where its cell ends';
    const tooLong = `the row is over the limit of ${MAX_ROW_BYTES / 1e6} MB, or `;
    const remedy = remedyFor(
      layout,
      'quoting',
      'backslash if quotes are written \\" or none if no cell is quoted',
      QUOTING,
    );
    throw new UserError(
      `${placeOf(rows.length)}: ${error.code === 'CSV_MAX_RECORD_SIZE' ? tooLong : ''}${cause}. ${remedy}`,
    );
  }

  const header = rows.shift() ?? [];
  // R's write.table numbers its rows in a column that has no cell in the header.
  const numbered = (cells: string[]) => cells.length === header.length + 1 && /^\d+$/.test(cells[0]!);
  if (quotesTexts && rows.every(numbered) && rows.some((cells) => cells.at(-1) !== '')) header.unshift('');
  const raggedRemedy = `If it is a note, remove it. If a text holds ${JSON.stringify(delimiter)} or a line break, ${QUOTING}.`;
  return { header, rows, placeOf, firstRow: row + 1, rowsAbove, raggedRemedy, showsErrors: true };
}

async function* textFrom(offset: number, path: string): AsyncGenerator<string> {
  for await (const chunk of textChunks(path)) {
    yield chunk.slice(offset);
    offset = Math.max(0, offset - chunk.length);
  }
}

/** Each row near the top, under each delimiter. */
export function headerCandidates(head: string, layout: Layout) {
  return topRows([...head.matchAll(ROW)], layout).flatMap(([row, { 1: cells = '', index: offset }]) =>
    (layout.delimiter ? [layout.delimiter] : DELIMITERS).map((delimiter) => {
      const unquoted = cells.replace(/"([^"]*)"?/g, (_, cell: string) => cell.replaceAll(delimiter, ' '));
      return { delimiter, row, offset, names: unquoted.split(delimiter) };
    }),
  );
}

function findHeader<Field extends string>(
  path: string,
  head: string,
  columns: Columns<Field>,
  layout: Layout,
) {
  const candidates = headerCandidates(head, layout);
  const header = chooseHeader(path, candidates, columns, layout);
  const tied = candidates.filter(
    ({ row, names }) => row === header.row && names.length > 1 && countKnown(names, columns) === header.known,
  );
  if (header.known === 0 || tied.length < 2) return header;
  const delimiters = quoteAll(tied.map(({ delimiter }) => delimiter));
  const remedy = remedyFor(layout, 'delimiter', 'one of them', 'quote the names');
  throw new UserError(`${path}, row ${header.row}: each of ${delimiters} could be the delimiter. ${remedy}`);
}

/** Tab-separated files are often written with no quoting, and then two stray quotes would swallow the rows between. */
function holdsRows(raw: string, width?: number): boolean {
  const lines = raw.split(/[\r\n]+/).filter(Boolean);
  return lines.length > 1 && lines.every((line) => line.split('\t').length === width);
}

/** Within quotes the parser drops a backslash before any character, so those that escape nothing are doubled. */
function withBackslashesKept(raw: string): string {
  return raw.replace(/"(?:[^"\\]|\\.)*"/gs, (cell) =>
    cell.replace(/\\["\\]?/g, (escape) => escape.padEnd(2, '\\')),
  );
}
