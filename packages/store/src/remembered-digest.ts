import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { digestFile, digestJson } from './digest.ts';
import { replaceText } from './replace-file.ts';
import { stampOf } from './stamp.ts';

const LARGE_BYTES = 16 << 20;

/** The digest of a file such as an encoder's weights. A large one is read again only when its stamp changes. */
export async function rememberedDigest(store: string, path: string): Promise<string> {
  const file = await stat(path, { bigint: true });
  const stamp = stampOf(file, LARGE_BYTES);
  if (!stamp) return digestFile(path);

  const note = join(store, 'digests', digestJson([stamp, String(file.dev)]));
  const remembered = await readFile(note, 'utf8').catch(() => '');
  if (/^[0-9a-f]{64}$/.test(remembered)) return remembered;
  const digest = await digestFile(path);
  await replaceText(note, digest);
  return digest;
}
