/** Whether a masked text says nothing, so that sharing it does not make two threads the same discussion. */
export function isPlaceholder(masked: string): boolean {
  return !/[\p{L}\p{N}]/u.test(masked.replace(/@USER|HTTPURL|\[(?:deleted|removed)\]/gi, ''));
}

/** Threads whose initial claims have one key share a split and a fold. A placeholder has none. */
export function textKey(masked: string): string | null {
  if (isPlaceholder(masked)) return null;
  // V8 keeps the result of `replace` as a tree of its pieces, many times the text's size. `join` makes it one string.
  return ['text', masked.toLowerCase().replace(/\s{2,}|[^\S ]/g, ' ')].join(' ');
}
