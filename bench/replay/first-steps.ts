/** Trains a finished run's first epochs again without dropout, here and in PyTorch. docs/results.md has the method. */
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { inPytorch, inThreadwise, type Outcome } from './both-sides.ts';
import { readFinishedRun } from './finished-run.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string', default: 'python3' }, epochs: { type: 'string', default: '1' } },
});
const epochs = z.coerce.number().int().positive().parse(flags.epochs);
const finished = await readFinishedRun(positionals);
// The two sides could not draw the same masks.
const run = { ...finished, settings: { ...finished.settings, dropout: 0, encoderDropout: 0 } };

const reference = await inPytorch(run, epochs, flags.python);
console.log(`${reference.losses.length} steps. PyTorch's validation macro-F1 is ${scoreOf(reference)}.`);
compare('threadwise', await inThreadwise(run, epochs));
// The same sums in another order: what rounding alone does to a run.
compare('PyTorch in smaller micro-batches', await inPytorch(run, epochs, flags.python, 6));

function compare(name: string, outcome: Outcome): void {
  const [found, expected] = [run.labelsIn(outcome.logits), run.labelsIn(reference.logits)];
  const differing = found.filter((label, i) => label !== expected[i]).length;
  const lossGaps = outcome.losses.map((loss, i) => Math.abs(loss - reference.losses[i]!).toExponential(0));
  console.log(
    `\n${name}: validation macro-F1 ${scoreOf(outcome)}; ${differing} of ${found.length} labels differ.`,
  );
  console.log(`  Difference in each step's loss: ${lossGaps.join(' ')}`);
}

function scoreOf({ logits }: Outcome): string {
  return run.scoresOn(run.dataset.validation, logits).score.toFixed(1);
}
