import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { REMEMBERED_RUN, type RememberedRun, UserError } from '@threadwise/contracts';
import type { Pipeline } from '@threadwise/pipeline';
import { replaceText } from '@threadwise/store';
import { formatTag, readJson } from '@threadwise/tables';
import { artifactsFolder } from '../run/manifest.ts';

/** artifacts/<name>/history/ has a file for each run whose results differ in any ingredient from the one before. */
const NAME = /^(\d+)-([\da-f]{12})\.json$/;

export interface RunFile {
  /** From 1. */
  number: number;
  /** The start of the key of its evaluate task. */
  key: string;
  path: string;
}

type Place = Pick<Pipeline, 'root' | 'name'>;

/** The oldest first. */
export function runFiles(pipeline: Place): RunFile[] {
  const folder = folderOf(pipeline);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => {
      const [, number, key] = NAME.exec(name) ?? [];
      return key ? { number: Number(number), key, path: join(folder, name) } : [];
    })
    .sort((a, b) => a.number - b.number);
}

export function readRun({ path }: RunFile): Promise<RememberedRun> {
  return readJson(path, REMEMBERED_RUN).catch((cause: unknown) => {
    throw new UserError(`${path} is damaged, or of a later release. Compare with another run.`, { cause });
  });
}

/** Undefined if it cannot be read, since no result depends on it. */
export async function lastRun(pipeline: Place): Promise<RememberedRun | undefined> {
  const file = runFiles(pipeline).at(-1);
  return file && readRun(file).catch(() => undefined);
}

export function writeRun(pipeline: Place, number: number, key: string, run: RememberedRun): Promise<void> {
  const path = join(folderOf(pipeline), `${number}-${key.slice(0, 12)}.json`);
  return replaceText(path, JSON.stringify({ format: formatTag(REMEMBERED_RUN), ...run }));
}

function folderOf(pipeline: Place): string {
  return join(artifactsFolder(pipeline), 'history');
}
