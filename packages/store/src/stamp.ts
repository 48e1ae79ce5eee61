import type { BigIntStats } from 'node:fs';

/** On a file system with coarse times, a file this young could change again and keep its stamp. */
const SETTLED_MS = 3000;

/** What changes whenever a file's bytes are written. Undefined for a file too small or too young to go by it. */
export function stampOf(file: BigIntStats, leastBytes: number): string | undefined {
  const { size, mtimeNs, ctimeNs, ctimeMs, ino } = file;
  if (size < leastBytes || Date.now() - Number(ctimeMs) < SETTLED_MS) return undefined;
  return [size, mtimeNs, ctimeNs, ino].join(' ');
}
