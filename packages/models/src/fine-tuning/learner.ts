import {
  createTrainer,
  KEY_LIMIT,
  type Lists,
  seededDropout,
  type SessionOptions,
  type StepRecord,
  type TrainerState,
  untrained,
  type Weights,
  withFrozen,
} from '@threadwise/autograd';
import { type EncoderModel, maxPositions, type TrainSettings, UserError } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { batchLoss, LABELLED_FIELDS, type LabelledField } from '../encoders/classifier.ts';
import { familyOf } from '../encoders/families.ts';
import { divideFrozen } from '../encoders/frozen-weights.ts';
import { isOfHead } from '../encoders/head.ts';
import { packBatch } from '../encoders/packed-batch.ts';
import { type Alphas, targetsOf } from '../losses.ts';
import type { Example } from './examples.ts';
import { microBatches } from './micro-batches.ts';
import { budgetFor, fallingBudget } from './token-budget.ts';
import { trainedRows } from './trained-rows.ts';

export interface LearnerSetup {
  model: EncoderModel;
  /** Those that train. */
  weights: Weights;
  /** Under adapters: the encoder's own. */
  frozen?: Weights;
  /** The head's learning rate, as a multiple of `rateAt`. */
  headRate?: number;
  /** Every item that a batch may hold. */
  examples: readonly Example[];
  /** An item's weight in its batch's mean loss. */
  weightOf: (label: string) => number;
  settings: Pick<
    TrainSettings,
    'dropout' | 'encoderDropout' | 'clipNorm' | 'weightDecay' | 'tokenBudget' | 'precision'
  > &
    Alphas;
  seed: number;
  /** The learning rate at a step, counted from 0. */
  rateAt: (step: number) => number;
  /** An earlier learner's state, to go on from. */
  state?: TrainerState;
  /** Hears of each lower token budget, when the device has run out of memory. */
  budgetLowered?: (budget: number) => void;
}

/** A classifier in training. */
export interface Learner {
  /** Takes a step on each batch, in one call, and gives their losses. */
  learn: (batches: readonly (readonly Example[])[]) => Promise<number[]>;
  /** The weights that train, as they stand, the whole embedding matrix included. */
  weights: () => Weights;
  state: () => TrainerState;
  release: () => Promise<void>;
}

export async function createLearner(setup: LearnerSetup, options: SessionOptions): Promise<Learner> {
  const { model, settings, seed, weightOf, rateAt, headRate = 1, budgetLowered } = setup;
  const rows = trainedRows(
    setup.weights,
    setup.examples.map(({ tokens }) => tokens),
  );
  const { constants, given } = divideFrozen(setup.frozen ?? new Map(), options.device);
  const rate = settings.encoderDropout;
  const encoder = rate === null ? model.encoder : familyOf(model.encoder).withDropout(model.encoder, rate);
  const noise = { dropout: seededDropout(seed, maxPositions(encoder)), headRate: settings.dropout };
  const trainer = await createTrainer(
    setup.state ?? untrained(rows.weights),
    {
      fields: LABELLED_FIELDS,
      loss: (weight, batch) => batchLoss({ ...model, encoder }, withFrozen(weight, constants), batch, noise),
      given,
      rateOf: (name) => (isOfHead(name) ? headRate : 1),
      clipNorm: settings.clipNorm,
      weightDecay: settings.weightDecay,
    },
    { ...options, precision: settings.precision },
  );
  const withinMemory = fallingBudget(budgetFor(settings.tokenBudget, options.device), budgetLowered);

  /** Keys and shares are settled for the whole batch, so that how it is cut up changes nothing. */
  function cutUp(batch: readonly Example[], step: number, budget: number): Lists<LabelledField>[] {
    const random = createRandom(seed, 'dropout keys', step);
    const totalWeight = batch.reduce((total, { label }) => total + weightOf(label), 0);
    // The upper half of the keys' range is left for the positions and heads that the encoder adds.
    const keyed = batch.map((example) => ({
      ...example,
      ...targetsOf(model.space, example.label, settings),
      key: random.below(KEY_LIMIT / 2),
    }));
    return microBatches(keyed, budget).map((items) => ({
      ...packBatch(
        items.map(({ tokens }) => rows.renumber(tokens)),
        items.map(({ key }) => key),
      ),
      truth: items.flatMap(({ truth }) => truth),
      negatives: items.flatMap(({ negatives }) => negatives),
      share: items.map(({ label }) => weightOf(label) / totalWeight),
    }));
  }

  return {
    async learn(batches) {
      const first = trainer.state().counters.stepsTaken;
      const records = await withinMemory(batches.flat(), (budget) =>
        trainer.run(
          batches.map((batch, i) => ({
            learningRate: rateAt(first + i),
            microBatches: cutUp(batch, first + i, budget),
          })),
        ),
      );
      // An overflow is no fault while the loss scale can still fall.
      const scalable = trainer.state().counters.scale >= 1;
      const isSound = ({ loss, gradientNorm, skipped }: StepRecord) =>
        Number.isFinite(loss) && (Number.isFinite(gradientNorm) || (skipped && scalable));
      const broken = records.findIndex((record) => !isSound(record));
      if (broken >= 0) throw notFinite(`at step ${first + broken + 1}`, settings.precision);
      return records.map(({ loss }) => loss);
    },
    weights() {
      const { weight, counters } = trainer.state();
      return rows.restore(weight, counters.decay);
    },
    state: trainer.state,
    release: trainer.release,
  };
}

export function notFinite(when: string, precision = 'fp32'): UserError {
  const orWiden = precision === 'fp32' ? '' : ' or set train.precision to fp32';
  return new UserError(
    `The loss or its gradient is not finite ${when}, so training stopped. Lower train.learningRate${orWiden}; ` +
      "if it happens at step 1, the encoder's weights are damaged.",
  );
}
