import { readFile, stat } from 'node:fs/promises';
import { UserError } from '@threadwise/contracts';
import { parse } from 'lossless-json';
import * as z from 'zod';

/** Just under the longest string that Node can hold. */
const MAX_FILE_BYTES = 500_000_000;

export async function kindOf(path: string): Promise<'file' | 'folder' | 'absent'> {
  try {
    return (await stat(path)).isDirectory() ? 'folder' : 'file';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return 'absent';
    throw unreadable(path, error);
  }
}

export async function requireFile(path: string, setting: string): Promise<string> {
  const kind = await kindOf(path);
  if (kind === 'file') return path;
  throw new UserError(`${path} ${kind === 'folder' ? 'is a folder' : 'does not exist'}. Set ${setting}.`);
}

export function unreadable(path: string, error: unknown): UserError {
  const { code } = error as NodeJS.ErrnoException;
  return new UserError(`${path} cannot be read (${String(code)}). Check the path and its permissions.`);
}

export async function readBytes(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= MAX_FILE_BYTES) return await readFile(path);
  } catch (error) {
    throw unreadable(path, error);
  }
  throw new UserError(
    `${path} is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB. Remove unused columns or unlabelled threads.`,
  );
}

export function decodeText(path: string, bytes: Buffer): string {
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') {
    throw new UserError(
      `${path} is a workbook, such as .xlsx, or another zip archive. Save its sheet as "CSV UTF-8", or unpack it.`,
    );
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const line = bytes.toString().split('\uFFFD', 1)[0]!.split('\n').length;
    throw new UserError(
      `${path}, line ${line}: the file is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as "CSV UTF-8").`,
    );
  }
}

export async function readText(path: string): Promise<string> {
  return decodeText(path, await readBytes(path));
}

export async function readJsonFile<T>(path: string, schema: z.ZodType<T>, expected: string): Promise<T> {
  const text = await readText(path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${path} is not JSON (${(error as Error).message}). It should hold ${expected}.`);
  }
  return checkShape(path, value, schema, expected);
}

export function checkShape<T>(place: string, value: unknown, schema: z.ZodType<T>, expected: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const at = path.length > 0 ? `, at ${z.core.toDotPath(path)}` : '';
  throw new UserError(`${place}${at}: ${message}. It should hold ${expected}.`);
}

/** The objects of a JSON Lines file. Numbers stay as they are written, since ids may exceed 2^53. */
export function* jsonLines(path: string, text: string): Generator<{ line: number; value: object }> {
  for (const [index, source] of text.split(/\r\n?|\n/).entries()) {
    const json = source.trim();
    if (json === '') continue;
    const refuse = (cause: string) =>
      new UserError(
        `${path}, line ${index + 1}: ${cause}. JSON Lines has one whole object on each line, and null for a missing value.`,
      );
    let value: unknown;
    try {
      value = parse(json, null, (digits) => digits);
    } catch (error) {
      throw refuse(
        error instanceof RangeError
          ? 'it is nested too deeply'
          : `it is not JSON (${(error as Error).message})`,
      );
    }
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw refuse('it is not an object');
    yield { line: index + 1, value };
  }
}
