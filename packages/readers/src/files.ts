import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip, type Gunzip } from 'node:zlib';
import { isUserError, UserError } from '@threadwise/contracts';
import * as z from 'zod';
import { checkInflation, HARMLESS_BYTES } from './inflation.ts';
import { unzstd } from './zstd.ts';

/** Just under the longest string that Node can hold. */
const MAX_STRING_LENGTH = 500_000_000;
const CHUNK_BYTES = 1 << 18;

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

/** A file's bytes as they come, unpacked if it is gzip or zstd. */
async function* byteChunks(path: string): AsyncGenerator<Buffer> {
  try {
    const start = (await buffer(createReadStream(path, { end: 3 }))).toString('hex');
    const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
    if (start === '28b52ffd') {
      yield* unzstd(path, file);
      return;
    }
    // An error in either stream also ends the loop over the last one, so the callback has nothing to do.
    yield* start.startsWith('1f8b')
      ? inflated(
          path,
          pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined),
        )
      : file;
  } catch (error) {
    if (isUserError(error)) throw error;
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw unreadable(path, error);
    throw new UserError(`${path} is gzipped, but damaged or cut short. Copy or download it again.`);
  }
}

/** Each stretch is checked by itself, and before it is parsed, which takes far longer than unpacking it. */
async function* inflated(path: string, gunzip: Gunzip): AsyncGenerator<Buffer> {
  const stretch: Buffer[] = [];
  let [length, start] = [0, 0];
  for await (const chunk of gunzip as AsyncIterable<Buffer>) {
    stretch.push(chunk);
    if ((length += chunk.length) <= HARMLESS_BYTES) continue;
    checkInflation(path, gunzip.bytesWritten - start, length);
    [length, start] = [0, gunzip.bytesWritten];
    yield* stretch.splice(0);
  }
  yield* stretch;
}

/** A file's text as it comes. No chunk ends inside a character. */
export async function* textChunks(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let line = 1;
  const decode = (bytes?: Buffer) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      // The chunk may start with the end of a good character.
      const good = String(bytes ?? '').replace(/^\uFFFD+/, line > 1 ? '' : '$&');
      throw new UserError(
        `${path}, line ${line + countLineEnds(good.split('\uFFFD', 1)[0]!)}: the file is not UTF-8 text. ` +
          'Save it as UTF-8 (in a spreadsheet, as "CSV UTF-8"), and unpack any archive but gzip and zstd.',
      );
    }
  };
  for await (const bytes of byteChunks(path)) {
    const text = decode(bytes);
    line += countLineEnds(text);
    yield text;
  }
  decode();
}

function countLineEnds(text: string): number {
  let ends = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) ends++;
  return ends;
}

export async function first<T>(values: AsyncIterable<T>): Promise<T | undefined> {
  for await (const value of values) return value;
  return undefined;
}

/** A file's first four bytes. They say what it is, since its name is no part of a task's key. */
export async function magicOf(path: string): Promise<string | undefined> {
  return (await first(byteChunks(path)))?.toString('latin1', 0, 4);
}

/** For formats that cannot be read as a stream. */
export function readBytes(path: string, limit: number): Promise<Buffer> {
  return buffer(within(limit, path, byteChunks(path)));
}

export async function readText(path: string): Promise<string> {
  let text = '';
  for await (const chunk of within(MAX_STRING_LENGTH, path, textChunks(path))) text += chunk;
  return text;
}

async function* within<Chunk extends Buffer | string>(
  limit: number,
  path: string,
  chunks: AsyncIterable<Chunk>,
) {
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > limit || (length === chunk.length && (await stat(path)).size > limit)) {
      throw new UserError(
        `${path} is larger than the limit of ${limit / 1e6} MB for its format. Divide it, or save it as CSV or JSON Lines.`,
      );
    }
    yield chunk;
  }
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

/** The start of a text: a chunk of a plain file, or as much of a packed one. */
export async function startOf(path: string): Promise<string> {
  let start = '';
  for await (const chunk of textChunks(path)) if ((start += chunk).length >= CHUNK_BYTES / 2) break;
  return start;
}
