/**
 * Groups items of like length so that each group, padded to its longest, holds at most `tokenBudget` tokens.
 * An item longer than the budget goes alone.
 */
export function microBatches<T extends { tokens: ArrayLike<unknown> }>(
  items: readonly T[],
  tokenBudget: number,
): T[][] {
  const sorted = items.toSorted((a, b) => b.tokens.length - a.tokens.length);
  const groups: T[][] = [];
  for (let start = 0; start < sorted.length;) {
    const size = Math.max(1, Math.floor(tokenBudget / sorted[start]!.tokens.length));
    groups.push(sorted.slice(start, (start += size)));
  }
  return groups;
}

export function countTokens(items: readonly { tokens: Int32Array }[]): number {
  return items.reduce((total, { tokens }) => total + tokens.length, 0);
}
