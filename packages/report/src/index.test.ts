import { expect, test, vi } from 'vitest';

const loaded = vi.hoisted((): string[] => []);
vi.mock('vega', () => ({ order: loaded.push('vega') }));
vi.mock('vega-lite', () => ({ order: loaded.push('vega-lite') }));

test('importing the package, as a command that prints the summary does, leaves Vega unloaded', async () => {
  await import('./index.ts');
  expect(loaded).toEqual([]);
  await import('vega');
  expect(loaded).toEqual(['vega']);
});
