import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type EncoderFiles, type Progress, type TokenizerFiles, UserError } from '@threadwise/contracts';
import { readEncoderConfig } from '@threadwise/tables';
import { snapshotOf } from './download.ts';
import type { Part } from './encoder-files.ts';
import { expandHome } from './environment.ts';
import { usualForm } from './usual-form.ts';

/** "name" or "owner/name", perhaps with "@revision". The hub forbids "--" and "..", which keeps the cache's folder names apart. */
const HUB_NAME = /^(?!.*(?:--|\.\.))((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w./-]*))?$/;

export interface ResolveOptions {
  /** The folder that a relative path starts from. */
  base: string;
  /** With false, the weights are neither needed nor downloaded. */
  weights?: boolean;
  progress?: (progress: Progress) => void;
  /** Hears the commit of an encoder from the hub. */
  atCommit?: (commit: string) => void;
}

/** Finds the files of a supported encoder: in a folder, else in the Hugging Face cache, else on the hub. */
export function resolveEncoder(
  nameOrFolder: string,
  options: ResolveOptions & { weights?: true },
): Promise<EncoderFiles>;
export function resolveEncoder(nameOrFolder: string, options: ResolveOptions): Promise<TokenizerFiles>;
export async function resolveEncoder(
  nameOrFolder: string,
  { base, weights = true, progress = () => undefined, atCommit }: ResolveOptions,
): Promise<TokenizerFiles> {
  const path = resolve(base, expandHome(nameOrFolder));
  const [, repository, revision = 'main'] = HUB_NAME.exec(nameOrFolder) ?? [];
  // "models/bret" is a mistyped path where a folder "models" exists, and must not be looked up on the hub.
  const isFolder =
    !repository ||
    existsSync(path) ||
    (repository.includes('/') && existsSync(dirname(resolve(base, repository))));
  const parts: Part[] = weights ? ['tokenizer', 'weights'] : ['tokenizer'];
  const folder = isFolder
    ? checkedFolder(path)
    : await snapshotOf({ repository, revision, parts, triedFolder: path, progress });
  if (!isFolder) atCommit?.(basename(folder));

  const name = isFolder ? path : nameOrFolder;
  const config = await usualForm(folder, 'config', name);
  // An unsupported encoder is named as such before the user is sent to convert its files.
  await readEncoderConfig(config, name);
  const tokenizer = await usualForm(folder, 'tokenizer', name);
  return { config, tokenizer, ...(weights && { weights: await usualForm(folder, 'weights', name) }) };
}

function checkedFolder(folder: string): string {
  if (!existsSync(folder)) {
    throw new UserError(
      `The encoder folder ${folder} does not exist. Correct the path, or give a hub name such as ` +
        'FacebookAI/roberta-base or FacebookAI/roberta-base@<revision>: not a URL, and with a first part that is no folder here.',
    );
  }
  if (!statSync(folder).isDirectory())
    throw new UserError(`The encoder ${folder} is a file. Give the folder that holds it.`);
  return folder;
}
