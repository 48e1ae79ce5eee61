import { SILENT, SINGLE_LABEL, STRUCTURE_FEATURE_NAMES } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import type { Fit } from '../model-kind.ts';
import { withRuntime } from '../runtime.ts';
import { structure, type StructureModel } from './structure.ts';

const SPACE = labelSpace(SINGLE_LABEL, 'relevance', ['a', 'b']);
const [PARENT, TIME] = (['wroteParent', 'sinceParent'] as const).map((name) =>
  STRUCTURE_FEATURE_NAMES.indexOf(name),
);

async function effectsOf(chanceOfA: (row: Int32Array) => number) {
  const random = createRandom('structure');
  const examples = (length: number) => {
    const rows = Array.from({ length }, () =>
      Int32Array.from(STRUCTURE_FEATURE_NAMES, () => 1 + random.below(2)),
    );
    return { rows, labels: rows.map((row) => (random.uniform() < chanceOfA(row) ? 'a' : 'b')) };
  };
  const lesson = { space: SPACE, train: examples(1000), validation: examples(1000), seed: 0 };
  const [fit] = await withRuntime(SILENT, (runtime) =>
    Promise.resolve([...(structure.fit(lesson, [{ c: 1 }], runtime) as Iterable<Fit<StructureModel>>)]),
  );
  return fit!.model.effects.features;
}

test('names no feature where the labels are coin flips', async () => {
  expect(await effectsOf(() => 0.5)).toEqual([]);
});

test('names the features that decide, the stronger first, with the value that stands out', async () => {
  const features = await effectsOf((row) =>
    row[PARENT!] === 2 && row[TIME!] === 1 ? 0.95 : row[PARENT!] === 2 ? 0.2 : 0.02,
  );
  expect(features.map(({ feature }) => feature)).toEqual(['wroteParent', 'sinceParent']);
  const { value, label, percent } = features[0]!;
  expect(percent).toBeCloseTo(label === 'a' ? 57 : 98, -1);
  expect(value).toBe(label === 'a' ? 1 : 0);
});
