import type { Weights } from '@threadwise/autograd';
import type { EncoderModel, TaskContext } from '@threadwise/contracts';
import { initialWeights, withBaseRates } from '@threadwise/models';
import { readCheckpoint, type RunState } from './checkpoint.ts';
import { type Dataset, labelsOf } from './dataset.ts';
import { createLearner, type Learner } from './learner.ts';
import { createPace, type Pace } from './pace.ts';
import { chooseRuntime } from './runtime.ts';
import { classWeights } from './sampling.ts';
import { createScorer, type Scorer } from './scorer.ts';
import type { Settled } from './settle.ts';
import { budgetFor } from './token-budget.ts';

interface RunPlan {
  model: EncoderModel;
  /** The pretrained encoder's file. */
  weights: string;
  dataset: Dataset;
  settings: Settled;
  seed: number;
  /** The learning rate at a step, counted from 0. */
  rateAt: (step: number) => number;
}

export interface Run extends Omit<RunState, 'trainer' | 'loweredBudget'> {
  loweredBudget: () => RunState['loweredBudget'];
  learner: Learner;
  scorer: Scorer;
  pace: Pace;
}

/** At its first step, or where its checkpoint left off. The weights that it starts from are not held beyond this. */
export async function startRun(
  { weights: path, dataset, ...plan }: RunPlan,
  context: TaskContext,
): Promise<Run> {
  const { model, settings, seed } = plan;
  const runtime = await chooseRuntime(context);
  const fresh = await initialWeights(model, path, seed);
  // A single-label head starts as in the context paper, and tanh would saturate on a large bias.
  const fromBaseRates = dataset.labelling.task !== 'single-label' && model.output === 'logits';
  const weights = fromBaseRates ? withBaseRates(fresh, model.space, labelsOf(dataset.train)) : fresh;
  const saved = await readCheckpoint(context);
  const { trainer, epochs = [], losses = [], best = new Map() as Weights } = saved ?? {};
  let lowered = saved?.loweredBudget ?? null;
  // The run may go on on another device, whose own budget is lower still.
  const budget = Math.min(lowered ?? Infinity, budgetFor(settings.tokenBudget, runtime.device));
  if (lowered !== null) context.record({ tokenBudget: budget });
  const scorer = await createScorer(model, weights, runtime);
  const learner = await createLearner(
    {
      ...plan,
      settings: { ...settings, tokenBudget: budget },
      weights,
      state: trainer,
      examples: dataset.train,
      weightOf: classWeights(dataset.train, settings.sampling, 'train'),
      budgetLowered(tokenBudget) {
        lowered = tokenBudget;
        context.log(`out of memory, so going on with a token budget of ${tokenBudget}`);
        context.record({ tokenBudget });
      },
    },
    runtime,
  );
  return { learner, scorer, pace: createPace(weights), epochs, losses, best, loweredBudget: () => lowered };
}
