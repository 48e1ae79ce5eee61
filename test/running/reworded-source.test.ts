import type { Plan } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { copyCheckout } from '../support/checkout.ts';
import { createWorkspace } from '../support/workspace.ts';

test('after an edit to help and to an error message, plan trains nothing; after one to the arithmetic it does', async () => {
  const { root, edit } = copyCheckout();
  const workspace = await createWorkspace({ checkout: root });
  workspace.writePipeline('small', { ngram: true });
  await workspace.run('small', '--until', 'train');
  const toTrain = async () => {
    const { stdout } = await workspace.threadwise(
      'plan',
      'small',
      '--until',
      'train',
      '--json',
      '--no-measure',
    );
    return (JSON.parse(stdout) as Plan).tasks.flatMap(({ id, stage, state }) =>
      stage === 'train' && state === 'run' ? id : [],
    );
  };

  edit('packages/contracts/src/settings/train-settings.ts', (text) =>
    text.replace('Items a step.', 'Items in a batch.'),
  );
  edit('packages/models/src/fine-tuning/learner.ts', (text) =>
    text.replace('so training stopped', 'so it ended'),
  );
  edit('packages/tables/src/format-tags.ts', (text) => text.replace('upgrade.', 'upgrade this one.'));
  expect(await toTrain()).toEqual([]);

  edit('packages/autograd/src/adamw.ts', (text) => text.replace('BETA1 = 0.9', 'BETA1 = 0.8'));
  expect(await toTrain()).toEqual(['train/pair/seed-100']);
});
