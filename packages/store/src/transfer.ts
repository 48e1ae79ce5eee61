import { createReadStream } from 'node:fs';
import { UserError } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import pLimit from 'p-limit';
import { attempt } from './attempts.ts';
import { blobPath, checked, DamagedFile, hasBlob } from './blobs.ts';
import { markWritten } from './ownership.ts';
import { fileName, type Origin, type Remote, resultName } from './remote.ts';
import { replaceFile, writeChunks } from './replace-file.ts';
import { type Output, parseRecord, recordText, taskKey, type TaskRecord } from './task-record.ts';

/** How long a remote may be silent. An upload shows life only between parts of 5 MiB. */
const PATIENCE_MS = { question: 10_000, download: 30_000, upload: 300_000 };
const MAX_RECORD_BYTES = 64 << 20;
/** Only a write fails so, which makes them the store's fault and not the remote's. */
const CANNOT_WRITE = ['ENOSPC', 'EDQUOT', 'EROFS'];
/** Files in flight, in the whole process. */
const limit = pLimit(4);

/** No fault of the remote, so a run does not go on without it. */
export class StoreUnwritable extends UserError {}

/** Undefined if the remote has none, or has something else under that key. */
export function fetchRecord(origin: Origin, key: string): Promise<TaskRecord | undefined> {
  return attempt(PATIENCE_MS.question, async ({ signal, watch }) => {
    const chunks = await origin.read(resultName(key), signal);
    if (!chunks) return undefined;
    const parts: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of watch(chunks)) {
      if ((bytes += chunk.length) > MAX_RECORD_BYTES) return undefined;
      parts.push(chunk);
    }
    return parseRecord(Buffer.concat(parts).toString(), key, `${origin.url}/${resultName(key)}`);
  });
}

/** Brings a blob into the store, unless it is there. Nothing but its digest decides where it is written. */
export async function fetchBlob(
  origin: Origin,
  store: string,
  output: Output,
): Promise<'whole' | 'absent' | 'damaged'> {
  if (await hasBlob(store, output.digest)) return 'whole';
  const keep = async (chunks: AsyncIterable<Buffer>, signal: AbortSignal) => {
    await markWritten(store, output.digest);
    await replaceFile(blobPath(store, output.digest), (temporary) =>
      writeChunks(temporary, checked(chunks, output), signal),
    );
  };
  const download = () =>
    attempt(PATIENCE_MS.download, async ({ signal, watch }) => {
      const chunks = await origin.read(fileName(output.digest), signal);
      if (!chunks) return 'absent';
      await keep(watch(chunks), signal).catch((error: unknown) => {
        const { code = '', message } = error as NodeJS.ErrnoException;
        if (!CANNOT_WRITE.includes(code)) throw error;
        throw new StoreUnwritable(
          `The store ${store} cannot take ${output.name} (${message}). Make room, or set another \`store\`.`,
        );
      });
      return 'whole';
    });
  return limit(download).catch((error: unknown) => {
    if ((error as Error).cause instanceof DamagedFile) return 'damaged';
    throw error;
  });
}

/** A task's result, and those of its outputs that are to go with it. */
export interface Parcel {
  record: TaskRecord;
  outputs: Output[];
}

export async function* readBlob(store: string, output: Output): AsyncGenerator<Buffer> {
  try {
    yield* checked(createReadStream(blobPath(store, output.digest), { highWaterMark: 1 << 20 }), output);
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    throw new UserError(
      `In ${store}, ${error.message}. Run \`threadwise verify --repair\`, then the pipeline.`,
    );
  }
}

/**
 * Sends what the remote lacks, the record last. If a teammate's result for the key is there with other bytes, it
 * stays, since what they made from it is there too. `force` sends everything, and replaces what is there,
 * but never their result with a part of ours, whose other files nobody could then get.
 */
export async function send(
  remote: Remote,
  store: string,
  { record, outputs }: Parcel,
  force: boolean,
): Promise<{ state: 'sent' | 'there' | 'differs'; bytes: number }> {
  const key = taskKey(record.ingredients);
  const replaces = force && outputs.length === record.outputs.length;
  const differs = (other: TaskRecord) => JSON.stringify(other.outputs) !== JSON.stringify(record.outputs);
  const theirs = replaces ? undefined : await fetchRecord(remote, key);
  if (theirs && differs(theirs)) return { state: 'differs', bytes: 0 };

  const sizes = await limit.map(outputs, async (output) => {
    const name = fileName(output.digest);
    const size = () => attempt(PATIENCE_MS.question, ({ signal }) => remote.size(name, signal));
    if (!force && (await size()) === output.bytes) return 0;
    await attempt(PATIENCE_MS.upload, ({ signal, watch }) =>
      remote.write(name, watch(readBlob(store, output)), signal),
    );
    return output.bytes;
  });
  const bytes = sum(sizes);
  if (theirs && !force) return { state: bytes > 0 ? 'sent' : 'there', bytes };
  const [name, text] = [resultName(key), Buffer.from(recordText(record))];
  if (!replaces && !theirs) {
    if (await attempt(PATIENCE_MS.download, ({ signal }) => remote.create(name, text, signal)))
      return { state: 'sent', bytes };
    // A teammate's record came meanwhile; or what lies there is damaged, and is replaced.
    const first = await fetchRecord(remote, key);
    if (first) return { state: differs(first) ? 'differs' : 'sent', bytes };
  }
  await attempt(PATIENCE_MS.download, ({ signal }) => remote.write(name, [text], signal));
  return { state: 'sent', bytes };
}
