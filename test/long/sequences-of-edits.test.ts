import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { copyCheckout } from '../support/checkout.ts';
import { createExperiment, type Edit } from '../support/edits.ts';
import { resultBytes, runThroughNx } from '../support/results.ts';

const seed = Number(process.env.THREADWISE_TEST_SEED ?? 1);

test(`after any edits, plan foretells the run, and the run gives the bytes of one from nothing (seed ${seed})`, async () => {
  const experiment = await createExperiment({ inputs: ['tc+u+t'], checkout: copyCheckout(), seed });
  const { workspace, edits } = experiment;
  await runThroughNx(workspace, 'small');

  // Every edit once, in a random order, with a run after every few.
  const random = createRandom(seed, 'sequence');
  const left = random.shuffle(Object.keys(edits) as Edit[]);
  while (left.length > 0) {
    const step = left.splice(0, 2 + random.below(5));
    for (const edit of step) await edits[edit]();
    const after = `after ${step.join('; ')}`;

    const { tasks, moves } = await experiment.plan();
    const ran = new Set(await runThroughNx(workspace, 'small'));
    const wrong = tasks.filter(({ id, state }) => state === (ran.has(id) ? 'cached' : 'run'));
    expect({ wrong, moves }, after).toEqual({ wrong: [], moves: [] });
    expect(resultBytes(workspace, 'small'), after).toEqual(await experiment.bytesFromNothing());
  }
});
