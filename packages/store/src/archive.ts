import { createReadStream, existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { UserError } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { fileName, type Origin, resultName } from './remote.ts';
import { replaceFile } from './replace-file.ts';
import { recordText, taskKey } from './task-record.ts';
import { type Parcel, readBlob } from './transfer.ts';

const HEADER_BYTES = 512;

/** Writes a tar file of what a folder would hold after the same push. Gives the bytes of the files in it. */
export async function writeArchive(
  path: string,
  store: string,
  parcels: Parcel[],
  force: boolean,
): Promise<number> {
  if (!existsSync(dirname(path)))
    throw new UserError(`The folder that should hold ${path} does not exist. Mount or make it.`);
  if (!force && existsSync(path))
    throw new UserError(`${path} exists. Choose another name, or add --force to replace it.`);
  const pack = (await import('tar-stream')).default.pack();
  const files = new Map(parcels.flatMap(({ outputs }) => outputs.map((output) => [output.digest, output])));
  const add = (name: string, size: number, chunks: AsyncIterable<Buffer> | Buffer[]) =>
    pipeline(chunks, pack.entry({ name, size, mtime: new Date(0) }) as unknown as NodeJS.WritableStream);
  async function fill() {
    for (const output of files.values())
      await add(fileName(output.digest), output.bytes, readBlob(store, output));
    for (const { record } of parcels) {
      const text = Buffer.from(recordText(record));
      await add(resultName(taskKey(record.ingredients)), text.length, [text]);
    }
    pack.finalize();
  }
  await replaceFile(path, async (temporary) => {
    // Opened before anything can fail, as in `writeChunks`.
    const file = await open(temporary, 'w');
    await Promise.all([fill(), pipeline(pack, file.createWriteStream({ flush: true }))]);
  });
  return sum([...files.values()], ({ bytes }) => bytes);
}

/** An archive is never unpacked: entries are read in place, by the names that we ask for. */
export async function openArchive(path: string): Promise<Origin> {
  const extract = (await import('tar-stream')).default.extract();
  const entries = new Map<string, { start: number; end: number }>();
  extract.on('entry', ({ name, type, size }, entry, next) => {
    const start = entry.offset + HEADER_BYTES;
    if (type === 'file') entries.set(name, { start, end: start + size - 1 });
    entry.on('error', () => undefined); // The archive's own stream fails with it.
    entry.on('end', () => next());
    entry.resume();
  });
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  await pipeline(file, extract as unknown as NodeJS.WritableStream).catch((error: unknown) => {
    throw new UserError(
      `${path} cannot be read as an archive (${(error as Error).message}). Give a whole file from \`threadwise push\`.`,
    );
  });
  return {
    url: path,
    read(name) {
      const range = entries.get(name);
      return Promise.resolve(
        range && (range.end < range.start ? Readable.from([]) : createReadStream(path, range)),
      );
    },
  };
}
