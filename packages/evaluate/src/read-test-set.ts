import {
  type DataSummary,
  FOLDS,
  ITEMS,
  MESSAGES,
  type Results,
  SPLITS,
  TEST_SIGHTINGS,
  UserError,
} from '@threadwise/contracts';
import { countSeen, indexLabels } from '@threadwise/labels';
import { compareText } from '@threadwise/lists';
import { readParquet } from '@threadwise/tables';
import type { TestSet } from './experiment.ts';
import type { EvaluateInputs, SystemSettings } from './task-types.ts';

export interface TestSets {
  /** The items that training has not seen, or all if there is none. */
  test: TestSet;
  /** Every item; null if `test` is that. */
  whole: TestSet | null;
  seen: Results['data']['seen'];
}

export async function readTestSets(
  summary: DataSummary,
  systems: readonly SystemSettings[],
  inputs: EvaluateInputs,
): Promise<TestSets> {
  for (const split of ['train', 'test'] as const) {
    if (summary.splits[split].items > 0) continue;
    throw new UserError(`The ${split} split has no items. Change data.split, or label more threads.`);
  }
  const labels = SPLITS.flatMap((split) => summary.splits[split].labels.map(({ label }) => label));
  const index = indexLabels(summary.labelling, labels);
  const messages = new Map((await readParquet(inputs.messages, MESSAGES)).map((row) => [row.id, row]));
  const sightings = new Map(
    (await readParquet(inputs.sightings, TEST_SIGHTINGS)).map((row) => [row.id, row]),
  );

  // Cross-validated systems train on the validation split too, and all systems are scored on the same items.
  const folds = inputs.systems.find((system) => system.folds !== undefined)?.folds;
  const items = (await readParquet(inputs.items, ITEMS))
    .sort((a, b) => compareText(a.id, b.id))
    .map((item) => {
      const { conversation, seen, seenInDevelopment } = sightings.get(item.id)!;
      return { ...item, conversation, seen: folds === undefined ? seen : seenInDevelopment };
    });
  const setOf = (scored: typeof items, setAside: typeof items): TestSet => ({
    index,
    ids: scored.map(({ id }) => id),
    truth: Int32Array.from(scored, ({ label }) => index.numberOf(label)!),
    targets: scored.map(({ message }) => messages.get(message)!),
    conversations: scored.map(({ conversation }) => conversation),
    messages,
    setAside: new Set(setAside.map(({ id }) => id)),
  });

  const unseen = items.filter(({ seen }) => seen === null);
  const rest = items.filter(({ seen }) => seen !== null);
  const whole = setOf(items, []);
  const test = unseen.length > 0 && rest.length > 0 ? setOf(unseen, rest) : whole;
  const usesValidation = systems.some(({ model, folds }) => model !== 'external' && !folds);
  return {
    test,
    whole: test === whole ? null : whole,
    seen: summary.seen
      ? {
          test: { ...countSeen(items), scoredThreads: new Set(test.conversations).size },
          validation: usesValidation ? summary.seen.validation : null,
          folds: folds === undefined ? null : countSeen(await readParquet(folds, FOLDS)),
        }
      : null,
  };
}
