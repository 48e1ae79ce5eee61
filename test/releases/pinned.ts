import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** A system that a release trained and exported, with the data to give it. */
export interface PinnedModel {
  pipeline: string;
  system: string;
  folder: string;
  data: string;
  /** What the release's `predict --json` printed. */
  predictions: { id: string; label: string; probabilities: Record<string, number> }[];
}

/** Lists the pinned models, in the root of each pinned workspace. */
export const MODELS_FILE = 'models.json';

const fileOf = (commit: string) => join(import.meta.dirname, `${commit}.tar.br`);

/** The store, the archives and the exports hold the same weights. Brotli's long window keeps them once. */
export function pack(commit: string, workspace: string): void {
  const tar = execFileSync('tar', ['-c', '-C', workspace, '.'], { maxBuffer: Infinity });
  writeFileSync(fileOf(commit), brotliCompressSync(tar, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }));
}

export function unpack(commit: string, workspace: string): PinnedModel[] {
  execFileSync('tar', ['-x', '-C', workspace], { input: brotliDecompressSync(readFileSync(fileOf(commit))) });
  return JSON.parse(readFileSync(join(workspace, MODELS_FILE), 'utf8')) as PinnedModel[];
}
