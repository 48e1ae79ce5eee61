// A task's inputs are lists and objects whose strings each stand for a file: a reference, a path or a digest.

export function mapFiles(tree: unknown, change: (file: string) => unknown): unknown {
  if (typeof tree === 'string') return change(tree);
  if (typeof tree !== 'object' || tree === null) return tree;
  if (Array.isArray(tree)) return tree.map((branch) => mapFiles(branch, change));
  return Object.fromEntries(Object.entries(tree).map(([key, branch]) => [key, mapFiles(branch, change)]));
}

export function filesOf(tree: unknown): string[] {
  const files = new Set<string>();
  mapFiles(tree, (file) => files.add(file));
  return [...files];
}
