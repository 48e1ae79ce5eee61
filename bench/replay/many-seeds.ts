/** Trains a finished run's first epochs from many seeds, with dropout, here and in PyTorch. docs/results.md has the method. */
import { parseArgs } from 'node:util';
import { mean } from '@threadwise/contracts';
import { validationLoss } from '@threadwise/train';
import * as z from 'zod';
import { inPytorch, inThreadwise, type Outcome } from './both-sides.ts';
import { readFinishedRun } from './finished-run.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: 'string', default: 'python3' },
    epochs: { type: 'string', default: '3' },
    from: { type: 'string', default: '1' },
    to: { type: 'string', default: '30' },
  },
});
const count = z.coerce.number().int().positive();
const [epochs, from, to] = [count.parse(flags.epochs), count.parse(flags.from), count.parse(flags.to)];
const finished = await readFinishedRun(positionals);

const predicted = finished.classes.map((name) => `predicted ${name}`).join();
console.log(`seed,side,last epoch's training loss,validation loss,validation macro-F1,${predicted}`);
for (let seed = from; seed <= to; seed++) {
  const run = { ...finished, seed, start: await finished.startFrom(seed) };
  console.log(`${seed},threadwise,${figures(await inThreadwise(run, epochs))}`);
  console.log(`${seed},PyTorch,${figures(await inPytorch(run, epochs, flags.python))}`);
}

function figures({ losses, logits }: Outcome): string {
  const { model, dataset, settings, classes, labelsIn, scoresOn } = finished;
  const labels = labelsIn(logits);
  return [
    mean(losses.slice(-losses.length / epochs)).toFixed(4),
    validationLoss(model, dataset, logits, settings).toFixed(4),
    scoresOn(dataset.validation, logits).score.toFixed(2),
    ...classes.map((name) => labels.filter((label) => label === name).length),
  ].join();
}
