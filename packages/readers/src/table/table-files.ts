import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { type DataSettings, type Split, SPLITS, UserError } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { glob, isDynamicPattern } from 'tinyglobby';
import { kindOf, requireFile } from '../files.ts';
import { splitNamed } from '../values.ts';

/** The files of each split, or `all` of them where a file says nothing of its rows' split. */
export type TableFiles = Partial<Record<Split | 'all' | keyof typeof HELD_OUT, string[]>>;

/** The files that these settings name stay in their split, however the rest is split. */
export const HELD_OUT = { validationPath: 'validation', testPath: 'test' } as const;

const TABLE_NAME = /^[^.~].*\.(?:csv|tsv|jsonl?|ndjson|xlsx|parquet)(?:\.gz|\.zst)?$/i;

export async function locateTables({ path, validationPath, testPath }: DataSettings): Promise<TableFiles> {
  if (validationPath !== undefined || testPath !== undefined) {
    return apart({
      train: await matching(path, 'path'),
      validation: validationPath === undefined ? [] : await matching(validationPath, 'validationPath'),
      test: testPath === undefined ? [] : await matching(testPath, 'testPath'),
    });
  }
  const inFolder = (await kindOf(path)) === 'folder' ? await splitFilesIn(path) : undefined;
  if (inFolder) return inFolder;
  const files = await matching(path, 'path');
  return bySplitName(files) ?? { all: files };
}

/** A glob for training may well match the files of the other splits too. */
function apart(files: Record<Split, string[]>): TableFiles {
  const splitOf = new Map<string, Split>();
  for (const split of SPLITS) {
    for (const file of files[split]) {
      if (splitOf.has(file)) {
        throw new UserError(
          `${file} is in both the ${splitOf.get(file)!} and the ${split} split. ` +
            'Let only one of data.path, data.validationPath and data.testPath match it.',
        );
      }
      splitOf.set(file, split);
    }
  }
  return { train: files.train, validationPath: files.validation, testPath: files.test };
}

/** The tables of a folder, if each is named after a split. */
export async function splitFilesIn(folder: string): Promise<TableFiles | undefined> {
  const names = (await readdir(folder)).filter((name) => TABLE_NAME.test(name)).sort(compareText);
  return bySplitName(names.map((name) => join(folder, name)));
}

/** Names like train.csv and forum_dev-00001.parquet. */
export function bySplitName(files: string[]): TableFiles | undefined {
  const splits: TableFiles = {};
  for (const file of files) {
    const named = new Set(
      basename(file)
        .split(/[^a-z]+/i)
        .flatMap((word) => splitNamed(word) ?? []),
    );
    if (named.size !== 1) return undefined;
    for (const split of named) (splits[split] ??= []).push(file);
  }
  return splits.train && Object.keys(splits).length > 1 ? splits : undefined;
}

/** The folder that a glob starts from, and its pattern there. Folders that exist may have any name, such as "data [old]". */
export async function asGlob(path: string): Promise<{ folder: string; pattern: string } | undefined> {
  let folder = path;
  while ((await kindOf(folder)) === 'absent') folder = dirname(folder);
  const pattern = relative(folder, path).replaceAll(sep, '/');
  return pattern !== '' && isDynamicPattern(pattern) ? { folder, pattern } : undefined;
}

export async function matching(path: string, setting: string): Promise<string[]> {
  const { folder, pattern } = (await asGlob(path)) ?? {};
  if (folder === undefined || pattern === undefined) {
    return [
      await requireFile(path, `data.${setting} to a table, or to a glob of several, such as data/*.csv`),
    ];
  }
  // Excel keeps a lock file beside each open workbook.
  const names = await glob(pattern, { cwd: folder, expandDirectories: false, ignore: ['**/~$*'] });
  if (names.length === 0) throw new UserError(`No file matches ${path}. Correct data.${setting}.`);
  return names.sort(compareText).map((name) => join(folder, name));
}
