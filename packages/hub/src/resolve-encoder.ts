import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type EncoderFiles, type Progress, type TokenizerFiles, UserError } from '@threadwise/contracts';
import { readEncoderConfig } from '@threadwise/tables';
import { snapshotOf } from './download.ts';
import { FILE_NAMES, type FileName, filesIn, missingFile } from './encoder-files.ts';
import { expandHome } from './environment.ts';

/** "name" or "owner/name". The hub forbids "--" and "..", which keeps the cache's folder names apart. */
const HUB_NAME = /^(?!.*(--|\.\.))(\w[\w.-]*\/)?\w[\w.-]*$/;
const LFS_POINTER_MAX_BYTES = 1024;

export interface ResolveOptions {
  /** The folder that a relative path starts from. */
  base: string;
  /** With false, the weights are neither needed nor downloaded. */
  weights?: boolean;
  progress?: (progress: Progress) => void;
}

/** Finds the files of a supported encoder: in a folder, else in the Hugging Face cache, else on the hub. */
export function resolveEncoder(
  nameOrFolder: string,
  options: ResolveOptions & { weights?: true },
): Promise<EncoderFiles>;
export function resolveEncoder(nameOrFolder: string, options: ResolveOptions): Promise<TokenizerFiles>;
export async function resolveEncoder(
  nameOrFolder: string,
  { base, weights = true, progress = () => undefined }: ResolveOptions,
): Promise<TokenizerFiles> {
  const files = Object.values(FILE_NAMES).filter((name) => weights || name !== FILE_NAMES.weights);
  const path = resolve(base, expandHome(nameOrFolder));
  const folder = meansFolder(nameOrFolder, path)
    ? path
    : await snapshotOf({ repository: nameOrFolder, files, triedFolder: path, progress });
  await checkFolder(folder, files, folder === path ? path : nameOrFolder);
  const found = filesIn(folder);
  return weights ? found : { config: found.config, tokenizer: found.tokenizer };
}

/** "models/bret" is a mistyped path where a folder "models" exists, and must not be looked up on the hub. */
function meansFolder(name: string, path: string): boolean {
  return !HUB_NAME.test(name) || existsSync(path) || (name.includes('/') && existsSync(dirname(path)));
}

async function checkFolder(folder: string, files: readonly FileName[], encoder: string): Promise<void> {
  if (!existsSync(folder)) {
    throw new UserError(
      `The encoder folder ${folder} does not exist. Correct the path, or give a hub name such as ` +
        'FacebookAI/roberta-base, whose first part is not a folder here.',
    );
  }
  if (!statSync(folder).isDirectory()) {
    throw new UserError(`The encoder ${folder} is a file. Give the folder that holds ${files.join(', ')}.`);
  }
  for (const name of files) {
    const file = join(folder, name);
    if (!existsSync(file)) throw missingFile(encoder, name);
    if (isLfsPointer(file)) {
      throw new UserError(
        `${file} is a Git LFS pointer, not the file itself. Run "git lfs pull" in ${folder}.`,
      );
    }
    // An unsupported encoder is named as such before the user is sent to convert its files.
    if (name === FILE_NAMES.config) await readEncoderConfig(file, encoder);
  }
}

function isLfsPointer(file: string): boolean {
  return (
    statSync(file).size < LFS_POINTER_MAX_BYTES &&
    readFileSync(file, 'utf8').startsWith('version https://git-lfs')
  );
}
