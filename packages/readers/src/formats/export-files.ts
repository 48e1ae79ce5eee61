import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type DataSettings, isUserError, UserError } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { kindOf, startOf, unreadable } from '../files.ts';
import { asGlob, matching } from '../table/table-files.ts';

/** An export that may be spread over several files. */
export interface ExportInputs {
  files: string[];
}

export async function listFolder(folder: string, recursive = false): Promise<string[]> {
  try {
    return (await readdir(folder, { recursive })).sort(compareText);
  } catch (error) {
    throw unreadable(folder, error);
  }
}

/** The file itself, those that a glob matches, or those of a folder that are not hidden and whose names match, but for the labels. */
export async function filesAt({ path, labels }: DataSettings, names: RegExp): Promise<string[]> {
  const kind = await kindOf(path);
  if (kind === 'file') return [path];
  if (kind === 'absent') return (await asGlob(path)) ? matching(path, 'path') : [];
  const listed = (await listFolder(path)).filter((name) => !name.startsWith('.') && names.test(name));
  return listed.map((name) => join(path, name)).filter((file) => file !== labels);
}

export async function locateExport(
  data: DataSettings,
  names: RegExp,
  expected: string,
): Promise<ExportInputs> {
  const files = await filesAt(data, names);
  if (files.length === 0)
    throw new UserError(`No file to read is at ${data.path}. Set data.path to ${expected}.`);
  return { files };
}

/** The start of the first file, to recognise it by. It is empty if that is not text: its reader will say so. */
export async function headOf([path]: string[]): Promise<string> {
  try {
    return path === undefined ? '' : await startOf(path);
  } catch (error) {
    if (isUserError(error)) return '';
    throw error;
  }
}

/** Whether the start of a file is JSON with one of the keys. */
export function hasKey(head: string, ...keys: string[]): boolean {
  return /^\s*[[{]/.test(head) && new RegExp(`"(?:${keys.join('|')})" *:`).test(head);
}

/** What to name in an error about the files as a whole. */
export function sourceOf(files: string[]): string {
  return files.length === 1 ? files[0]! : dirname(files[0]!);
}
