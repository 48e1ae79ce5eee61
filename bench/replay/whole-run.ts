/** Trains a finished run again in PyTorch, with its own dropout, until it stops. docs/results.md has the method. */
import { parseArgs } from 'node:util';
import { type History, mean } from '@threadwise/contracts';
import { bestEpoch, epochBatches, outOfPatience, validationLoss } from '@threadwise/train';
import * as z from 'zod';
import { readFinishedRun } from './finished-run.ts';
import { startPytorch } from './pytorch-learner.ts';

type Epoch = History['epochs'][number];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string', default: 'python3' }, epochs: { type: 'string' } },
});
const run = await readFinishedRun(positionals);
const { model, history, settings, dataset } = run;
const maxEpochs = z.coerce.number().int().positive().optional().parse(flags.epochs) ?? settings.maxEpochs;
const test = await run.readTest();
const learner = await startPytorch(run, flags.python);
const epochs: Epoch[] = [];

console.log('Training loss, validation loss and validation macro-F1:');
do {
  const epoch = await nextEpoch();
  const index = epochs.push(epoch) - 1;
  if (bestEpoch(epochs, settings.selectBy) === index) await learner.keep();
  console.log(`epoch ${index + 1}: PyTorch ${figures(epoch)}; threadwise ${figures(history.epochs[index])}`);
} while (epochs.length < (maxEpochs ?? Infinity) && !outOfPatience(epochs, settings));

await learner.restore();
const { score, byClass } = run.scoresOn(test, await learner.logits(test));
learner.release();
const kept = bestEpoch(epochs, settings.selectBy);
console.log(`PyTorch keeps epoch ${kept + 1}, and threadwise epoch ${history.bestEpoch}.`);
console.log(`PyTorch's test macro-F1 is ${score.toFixed(1)}.`);
for (const { name, f1 } of byClass) console.log(`  F1 ${name} ${f1.toFixed(1)}`);

async function nextEpoch(): Promise<Epoch> {
  const losses = await learner.learn(epochBatches(dataset.train, settings, run.seed, epochs.length + 1));
  const logits = await learner.logits(dataset.validation);
  return {
    steps: losses.length,
    trainLoss: mean(losses),
    validationLoss: validationLoss(model, dataset, logits, settings),
    validationScore: run.scoresOn(dataset.validation, logits).score,
  };
}

function figures(epoch: Epoch | undefined): string {
  if (epoch === undefined) return 'had stopped';
  return `${epoch.trainLoss.toFixed(3)} ${epoch.validationLoss.toFixed(3)} ${epoch.validationScore.toFixed(1)}`;
}
