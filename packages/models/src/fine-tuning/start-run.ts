import { precisionCaveat, type Weights } from '@threadwise/autograd';
import type { EncoderModel } from '@threadwise/contracts';
import { initialAdapters, initialWeights } from '../encoders/classifier.ts';
import { withBaseRates } from '../encoders/head.ts';
import type { Runtime } from '../runtime.ts';
import { readCheckpoint, type RunState } from './checkpoint.ts';
import type { Example } from './examples.ts';
import { createLearner, type Learner } from './learner.ts';
import { createPace, type Pace } from './pace.ts';
import { classWeights } from './sampling.ts';
import { headPeakRate } from './schedule.ts';
import { createScorer, optionsFor, type Scorer } from './scorer.ts';
import type { Settled } from './settle.ts';
import { budgetFor } from './token-budget.ts';

interface RunPlan {
  model: EncoderModel;
  /** The pretrained encoder's file. */
  weights: string;
  /** Under adapters: its weights. */
  frozen?: Weights;
  train: Example[];
  validates: boolean;
  settings: Settled;
  seed: number;
  /** The learning rate at a step, counted from 0. */
  rateAt: (step: number) => number;
}

export interface StartedRun extends Omit<RunState, 'trainer' | 'loweredBudget'> {
  loweredBudget: () => RunState['loweredBudget'];
  learner: Learner;
  scorer?: Scorer;
  pace: Pace;
}

/** At its first step, or where its checkpoint left off. The weights that it starts from are not held beyond this. */
export async function startRun(
  { weights: path, train, validates, ...plan }: RunPlan,
  runtime: Runtime,
): Promise<StartedRun> {
  const { model, settings, seed, frozen } = plan;
  const options = optionsFor(model, runtime);
  const caveat = precisionCaveat(settings.precision, runtime.device);
  if (caveat) runtime.log(caveat);
  if (caveat) runtime.record({ arithmetic: caveat });

  const fresh = frozen ? initialAdapters(model, seed) : await initialWeights(model, path, seed);
  // A single-label head starts as in the context paper, and tanh would saturate on a large bias.
  const fromBaseRates = model.space.labelling.task !== 'single-label' && model.output === 'logits';
  const weights = fromBaseRates
    ? withBaseRates(
        fresh,
        model.space,
        train.map(({ label }) => label),
        model.headForm,
      )
    : fresh;
  const saved = await readCheckpoint(runtime);
  const { trainer, epochs = [], losses = [], best = new Map() as Weights } = saved ?? {};
  let lowered = saved?.loweredBudget ?? null;
  // The run may go on on another device, whose own budget is lower still.
  const budget = Math.min(
    lowered ?? Infinity,
    budgetFor(settings.tokenBudget, options.device, frozen !== undefined),
  );
  if (lowered !== null) runtime.record({ tokenBudget: budget });
  const scorer = validates ? await createScorer(model, weights, options, frozen) : undefined;
  const learner = await createLearner(
    {
      ...plan,
      settings: { ...settings, tokenBudget: budget },
      weights,
      headRate: headPeakRate(settings, settings.learningRate) / settings.learningRate,
      state: trainer,
      examples: train,
      weightOf: classWeights(train, settings.sampling, 'train'),
      budgetLowered(tokenBudget) {
        lowered = tokenBudget;
        runtime.log(`out of memory, so going on with a token budget of ${tokenBudget}`);
        runtime.record({ tokenBudget });
      },
    },
    options,
  );
  return { learner, scorer, pace: createPace(weights), epochs, losses, best, loweredBudget: () => lowered };
}
