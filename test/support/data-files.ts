import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type DataSettings, isUserError, SPLITS } from '@threadwise/contracts';
import { readData, readThreads } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { scratchFolder } from './scratch-folder.ts';

export const HEADER = 'id,parent_id,author,time,text,label';
export const REAL_DATA = process.env.THREADWISE_TEST_DATA;

/** Writes files into a scratch folder, objects as JSON, and returns the folder. */
export function folderWith(files: Record<string, string | Buffer | object>): string {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const bytes = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

export function fileWith(content: string | Buffer, name = 'forum.csv'): string {
  return join(folderWith({ [name]: content }), name);
}

/** `readData`, with the splits also joined and the repairs as an object, for short assertions. */
export async function read(data: DataSettings) {
  const { splits, summary } = await readData(await locateData(data));
  return {
    splits,
    summary,
    messages: new Map(SPLITS.flatMap((split) => splits[split].messages).map((one) => [one.id, one])),
    items: new Map(SPLITS.flatMap((split) => splits[split].items.map((one) => [one.id, { ...one, split }]))),
    repairs: Object.fromEntries(summary.repairs.map(({ kind, count }) => [kind, count])),
  };
}

/** Every message, as `predict` reads them. */
export async function readUnlabelled(data: DataSettings) {
  const { forest, features, repairs } = await readThreads(await locateData({ ...data, targets: 'all' }));
  return {
    features,
    messages: new Map(forest.messages.map((one) => [one.id, one])),
    repairs: Object.fromEntries(repairs.map(({ kind, count }) => [kind, count])),
  };
}

export function jsonLines(objects: object[]): string {
  return objects.map((object) => JSON.stringify(object)).join('\n');
}

export function readLines(lines: string[], settings: Partial<DataSettings> = {}) {
  return read({ ...settings, path: fileWith(lines.join('\n')) });
}

/** The message of the `UserError` that a promise is rejected with. */
export async function refusal(promise: Promise<unknown>): Promise<string> {
  try {
    await promise;
  } catch (error) {
    if (isUserError(error)) return error.message;
    throw error;
  }
  throw new Error('Nothing was refused.');
}
