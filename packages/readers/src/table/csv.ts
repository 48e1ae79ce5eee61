import { pipeline } from 'node:stream/promises';
import { UserError } from '@threadwise/contracts';
import { CsvError, type Options, Parser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { textChunks } from '../files.ts';
import { MAX_ROW_BYTES } from '../values.ts';
import type { Rules } from './columns.ts';
import type { Grid } from './grid.ts';
import { chooseHeader, HEADER_ROWS } from './header.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A row, before the delimiter is known: a line, and any more that a quoted cell runs over. */
const ROW = /((?:(?<=^|[,;\t|]) *(?:"[^"]*")+(?=[,;\t|]|$)|[^\r\n])*)(?:\r\n?|\n|$)/gm;
const QUOTING = 'Put the whole cell in double quotes, and double each quote inside it.';
const BLANK_LINE = [''];

const LENIENT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** `head` is the start of the file's text. Rows are numbered as in a spreadsheet. */
export async function csvGrid(path: string, head: string, columns: Rules): Promise<Grid> {
  const { delimiter, row, offset, doubts } = findHeader(head, columns);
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
    for (const cells of settleQuotes(record, raw, delimiter, rows[0]?.length)) rows.push(cells.map(clean));
    return null;
  };
  const parser = new Parser({
    ...LENIENT,
    delimiter,
    max_record_size: MAX_ROW_BYTES,
    skip_empty_lines: true,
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
    throw new UserError(
      `${placeOf(rows.length)}: ${error.code === 'CSV_MAX_RECORD_SIZE' ? tooLong : ''}${cause}. ${QUOTING}`,
    );
  }

  const header = rows.shift() ?? [];
  // R's write.table numbers its rows in a column that has no cell in the header.
  const numbered = (cells: string[]) => cells.length === header.length + 1 && /^\d+$/.test(cells[0]!);
  if (quotesTexts && rows.every(numbered) && rows.some((cells) => cells.at(-1) !== '')) header.unshift('');
  const raggedRemedy = `If it is a note, remove it. If a text holds ${JSON.stringify(delimiter)} or a line break: ${QUOTING}`;
  return { header, rows, placeOf, firstRow: row + 1, doubts, raggedRemedy, showsErrors: true };
}

async function* textFrom(offset: number, path: string): AsyncGenerator<string> {
  for await (const chunk of textChunks(path)) {
    yield chunk.slice(offset);
    offset = Math.max(0, offset - chunk.length);
  }
}

/** Each row near the top is tried with each delimiter. */
function findHeader(text: string, columns: Rules) {
  const rows = [...text.matchAll(ROW)].slice(0, HEADER_ROWS);
  const candidates = rows.flatMap(({ 1: cells = '', index: offset }, index) =>
    DELIMITERS.map((delimiter) => {
      const unquoted = cells.replace(/"([^"]*)"?/g, (_, cell: string) => cell.replaceAll(delimiter, ' '));
      return { delimiter, row: index + 1, offset, names: unquoted.split(delimiter) };
    }),
  );
  // With no known name in sight, the row to complain about is the first with several cells, and as many in the next.
  const wide = candidates.filter(({ names }) => names.length > 1);
  const topOfTable = wide.find(({ delimiter, row, names }) => {
    const next = wide.find((other) => other.row > row && other.delimiter === delimiter);
    return next?.names.length === names.length;
  });
  return (
    chooseHeader(candidates, columns) ?? {
      ...(topOfTable ?? wide[0] ?? candidates[0]!),
      doubts: { rowsAbove: 0 },
    }
  );
}

/** The row, or rows, that a leniently parsed record stands for. `width` is the header's. */
function settleQuotes(record: string[], raw: string, delimiter: string, width?: number): string[][] {
  const spansLines = record.some((cell) => /[\r\n]/.test(cell));
  // The lenient parser leaves the quotes on a cell whose closing quote is followed by a space.
  if (!spansLines && !record.some((cell) => cell.startsWith('"'))) return [record];

  // Tab-separated files are often written with no quoting, and then lines that are each a whole row are rows.
  const lines = raw.split(/\r\n?|\n/).flatMap((line) => (line === '' ? [] : [line.split(delimiter)]));
  if (spansLines && delimiter === '\t' && lines.every(({ length }) => length === width)) return lines;
  const strictly = (text: string, escape: string) =>
    parse(text, { ...LENIENT, delimiter, escape, relax_quotes: false, rtrim: true, skip_empty_lines: true });
  try {
    return strictly(raw, '"');
  } catch (error) {
    // R's write.table and MySQL put a backslash before a quote.
    if (raw.includes('\\"')) return strictly(withBackslashesKept(raw), '\\');
    // A stray quote within one line is harmless. One that reaches over a line end may have swallowed rows.
    if (spansLines) throw error;
    return [record];
  }
}

/** Within quotes the parser drops a backslash before any character, so those that escape nothing are doubled. */
function withBackslashesKept(raw: string): string {
  return raw.replace(/"(?:[^"\\]|\\.)*"/gs, (cell) =>
    cell.replace(/\\["\\]?/g, (escape) => escape.padEnd(2, '\\')),
  );
}
