/** Maps one item at a time. An experiment has hundreds of files, more than some systems let a process open. */
export async function inTurn<T, Result>(
  items: readonly T[],
  f: (item: T, i: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await f(item, results.length));
  return results;
}
