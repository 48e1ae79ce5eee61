/**
 * A vocabulary is saved with the weights and not in model.json, since it gives away text, and only weights can be
 * held back when a result is shared. It is the code points of its entries, each ended by a line feed.
 */
import { codePoints } from '@threadwise/contracts';
import type { StoredTensor } from '../safetensors.ts';

export function packVocabulary(entries: readonly string[]): Int32Array {
  return codePoints(entries.map((entry) => `${entry}\n`).join(''));
}

export function unpackVocabulary({ data }: StoredTensor): string[] {
  return Array.from(data, (codePoint) => String.fromCodePoint(codePoint))
    .join('')
    .split('\n')
    .slice(0, -1);
}
