import { stat } from 'node:fs/promises';
import { isUserError, UserError } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { unzipSync, zipSync } from 'fflate';
import readSheets from 'read-excel-file/node';
import { readBytes } from '../files.ts';
import { checkInflation, textLength } from '../inflation.ts';
import { closeGaps } from './sheet-gaps.ts';
import { withErrorsAsText } from './spreadsheet-errors.ts';

const MAX_BYTES = 200_000_000;
/** Each part is read as one string, and this is just under the longest. */
const MAX_UNPACKED_BYTES = 500_000_000;
const NO_CELLS: unknown[] = [];

/** The sheets of an .xlsx file. Rows stand where they do in a spreadsheet, but unused columns are left out. */
export async function readWorkbook(path: string): Promise<{ sheet: string; data: unknown[][] }[]> {
  const bytes = await readBytes(path, MAX_BYTES);
  const { size } = await stat(path);
  try {
    const { archive, rowNumbers } = repack(path, unpack(path, bytes, size));
    const sheets = await readSheets(archive, { parseNumber });
    const length = sum(sheets, ({ data }) => sum(data, textLength));
    checkInflation(path, size, length);
    return sheets.map(({ sheet, data }) => {
      const rows = new Array<unknown[]>(rowNumbers[data.length - 1] ?? 0).fill(NO_CELLS);
      data.forEach((row, index) => (rows[rowNumbers[index]! - 1] = row));
      return { sheet, data: rows };
    });
  } catch (error) {
    if (isUserError(error)) throw error;
    throw new UserError(
      `${path} is a zip archive, but cannot be read as an .xlsx workbook (${(error as Error).message}). ` +
        'Unpack it, or save it as .xlsx or "CSV UTF-8".',
    );
  }
}

/** The XML of each part, a character a byte. fflate keeps no more of a part than the archive says it has. */
function unpack(path: string, bytes: Buffer, size: number): Map<string, string> {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter({ name, size: stored, originalSize }) {
      if (!/\.(?:xml|rels)$/.test(name)) return false;
      checkInflation(path, size, (unpacked += Math.max(stored, originalSize)));
      if (unpacked <= MAX_UNPACKED_BYTES) return true;
      throw new UserError(
        `${path} unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 1e6} MB. Save it as "CSV UTF-8".`,
      );
    },
  });
  return new Map(
    Object.entries(parts).map(([name, { buffer, byteOffset, length }]) => [
      name,
      Buffer.from(buffer, byteOffset, length).toString('latin1'),
    ]),
  );
}

/** The workbook in a form that read-excel-file reads rightly. */
function repack(path: string, parts: Map<string, string>) {
  const names = [...parts.keys()].filter((name) => /<(?:\w+:)?sheetData\b/.test(parts.get(name)!));
  const { sheets, rowNumbers } = closeGaps(
    path,
    names.map((name) => withErrorsAsText(parts.get(name)!)),
  );
  names.forEach((name, index) => parts.set(name, sheets[index]!));
  // It knows only "1" for true, and would put the dates that LibreOffice saves from 1904 four years early.
  const book = parts.get('xl/workbook.xml');
  if (book)
    parts.set(
      'xl/workbook.xml',
      book.replace(/(\sdate1904\s*=\s*["'])true/, (_, start: string) => `${start}1`),
    );

  const files = Object.fromEntries([...parts].map(([name, xml]) => [name, Buffer.from(xml, 'latin1')]));
  const { buffer, byteOffset, length } = zipSync(files, { level: 0 });
  return { archive: Buffer.from(buffer, byteOffset, length), rowNumbers };
}

/** A spreadsheet keeps 15 digits. The exponent marks a longer number, so that as an id it is refused. */
function parseNumber(written: string): string {
  const number = Number(written);
  return Math.abs(number) < 1e15 ? String(number) : number.toExponential(16);
}
