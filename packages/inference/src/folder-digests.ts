/** The digests in threadwise.json, by which a model folder that was damaged on its way is known. */
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { MODEL_FOLDER, type ModelFolder, UserError } from '@threadwise/contracts';
import { compareText, inTurn } from '@threadwise/lists';
import { digestFile, digestJson } from '@threadwise/store';
import { readJson, writeJson } from '@threadwise/tables';

export const DESCRIPTION_FILE = 'threadwise.json';

/** Sorted, relative to the folder, and with "/" on every platform. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort(compareText);
}

/** Of all the files that are in the folder now. */
export async function addDigests(folder: string): Promise<void> {
  const entries = await inTurn(
    filesIn(folder),
    async (name) => [name, await digestOf(folder, name)] as const,
  );
  const path = join(folder, DESCRIPTION_FILE);
  const description = await readJson(path, MODEL_FOLDER);
  await writeJson(path, MODEL_FOLDER, { ...description, digests: Object.fromEntries(entries) });
}

export async function checkDigests(
  folder: string,
  { digests }: ModelFolder,
  names: readonly string[],
): Promise<void> {
  if (!digests) return;
  for (const name of names) {
    if ((await digestOf(folder, name)) !== digests[name])
      throw damagedFile(folder, name, `does not match its digest in ${DESCRIPTION_FILE}`);
  }
}

export function damagedFile(folder: string, name: string, sign = 'cannot be read'): UserError {
  return new UserError(
    `${join(folder, name)} ${sign}, so the model is damaged. Copy the whole folder, or export it again.`,
  );
}

/** SHA-256. Git may change the line ends of JSON, and threadwise.json goes by its values, less the digests. */
async function digestOf(folder: string, name: string): Promise<string> {
  const path = join(folder, name);
  if (!name.endsWith('.json')) return digestFile(path);
  const bytes = await readFile(path);
  if (name === DESCRIPTION_FILE)
    return digestJson({ ...(JSON.parse(bytes.toString()) as object), digests: undefined });
  return createHash('sha256')
    .update(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    .digest('hex');
}
