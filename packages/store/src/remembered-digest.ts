import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digestFile, digestJson } from './digest.ts';
import { replaceFile } from './replace-file.ts';

const LARGE_BYTES = 16 << 20;
/** On a file system with coarse times, a file this young could change again and keep its stamp. */
const SETTLED_MS = 3000;

/** The digest of a file such as an encoder's weights. A large one is read again only when its stamp changes. */
export async function rememberedDigest(store: string, path: string): Promise<string> {
  const { size, mtimeNs, ctimeNs, ctimeMs, ino, dev } = await stat(path, { bigint: true });
  if (size < LARGE_BYTES || Date.now() - Number(ctimeMs) < SETTLED_MS) return digestFile(path);

  const note = join(store, 'digests', digestJson([size, mtimeNs, ctimeNs, ino, dev].map(String)));
  const remembered = await readFile(note, 'utf8').catch(() => '');
  if (/^[0-9a-f]{64}$/.test(remembered)) return remembered;
  const digest = await digestFile(path);
  await replaceFile(note, (temporary) => writeFile(temporary, digest));
  return digest;
}
