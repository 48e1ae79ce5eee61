import type { Weights } from '@threadwise/autograd';
import {
  type EncoderModel,
  type History,
  readEncoderConfig,
  type TaskContext,
  type TrainSettings,
} from '@threadwise/contracts';
import { initialWeights } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { checkpointer, readCheckpoint } from './checkpoint.ts';
import { type DatasetFiles, readDataset, validationScore } from './dataset.ts';
import { bestEpoch, outOfPatience } from './early-stopping.ts';
import { createLearner, notFinite } from './learner.ts';
import { chunks, countTokens } from './micro-batches.ts';
import { createPace } from './pace.ts';
import { chooseRuntime } from './runtime.ts';
import { classWeights, sampleEpoch } from './sampling.ts';
import { peakRate, rateSchedule } from './schedule.ts';
import { createScorer } from './scorer.ts';
import { validationLoss } from './validation.ts';

export interface RunSettings {
  train: TrainSettings;
  seed: number;
}

export interface TrialSettings extends RunSettings {
  /** Ends the run early, and leaves its schedule as it is. For successive halving. */
  stopAfter: number | null;
}

export interface RunInputs extends DatasetFiles {
  config: string;
  weights: string;
}

/** Fine-tunes every layer, and gives the weights of the best epoch on validation. */
export async function fineTune(
  { train: settings, seed, stopAfter }: TrialSettings,
  inputs: RunInputs,
  context: TaskContext,
): Promise<{ model: EncoderModel; weights: Weights; history: History }> {
  const dataset = await readDataset(inputs);
  const model = {
    encoder: await readEncoderConfig(inputs.config),
    classes: dataset.classes,
    output: settings.output,
  };
  const batchesOf = (epoch: number) =>
    chunks(sampleEpoch(dataset, settings.sampling, createRandom(seed, 'epoch', epoch)), settings.batchSize);
  const learningRate = peakRate(settings, model.encoder);
  const schedule = rateSchedule(settings, batchesOf(1).length);
  const lastEpoch = Math.min(settings.maxEpochs ?? Infinity, stopAfter ?? Infinity);

  const runtime = await chooseRuntime(context);
  const initial = await initialWeights(model, inputs.weights, seed);
  const saved = await readCheckpoint(context);
  const { epochs = [], losses = [] } = saved ?? {};
  let best: Weights = saved?.best ?? new Map();
  const pace = createPace(initial);
  const scorer = await createScorer(model, initial, runtime);
  const learner = await createLearner(
    {
      model,
      weights: initial,
      state: saved?.trainer,
      examples: dataset.train,
      classWeights: classWeights(dataset, settings.sampling, 'train'),
      settings,
      seed,
      rateAt: (step) => learningRate * schedule(step),
    },
    runtime,
  );

  const validationTokens = dataset.validation.map(({ tokens }) => tokens);
  const saveIfDue = checkpointer(context, () => ({ trainer: learner.state(), epochs, losses, best }));

  async function runEpoch(epoch: number): Promise<void> {
    const activity = Number.isFinite(lastEpoch) ? `epoch ${epoch} of ${lastEpoch}` : `epoch ${epoch}`;
    const batches = batchesOf(epoch);
    // Time left runs to the last epoch, or without one to the end of this. A forward pass costs a third of a step.
    const epochTokens = countTokens(batches.flat()) + countTokens(dataset.validation) / 3;
    let tokensLeft = epochTokens * (Number.isFinite(lastEpoch) ? lastEpoch - epoch + 1 : 1);
    tokensLeft -= countTokens(batches.slice(0, losses.length).flat());
    for (const call of pace.calls(batches.slice(losses.length), countTokens)) {
      const recent = await learner.learn(call);
      for (const loss of recent) losses.push(loss);
      await saveIfDue();
      tokensLeft -= countTokens(call.flat());
      const tokensPerSecond = pace.tokensPerSecond();
      const position = { activity, unit: 'step', done: losses.length, total: batches.length } as const;
      context.progress({
        ...position,
        loss: mean(recent),
        tokensPerSecond,
        secondsLeft: tokensLeft / tokensPerSecond,
      });
    }

    const weights = learner.weights();
    const logits = await scorer.logits(weights, validationTokens, async (progress) => {
      await saveIfDue();
      context.progress({ ...progress, activity: `${activity}, validating` });
    });
    const scores = {
      steps: batches.length,
      trainLoss: mean(losses.splice(0)),
      validationLoss: validationLoss(dataset, logits, settings),
      validationScore: validationScore(dataset, logits),
    };
    if (!Number.isFinite(scores.validationLoss)) throw notFinite(`on validation after epoch ${epoch}`);
    epochs.push(scores);
    if (bestEpoch(epochs, settings.selectBy) === epoch - 1) best = weights;
    context.log(
      `${activity}: loss ${scores.trainLoss.toFixed(3)}, validation loss ${scores.validationLoss.toFixed(3)}, ` +
        `validation macro-F1 ${scores.validationScore.toFixed(1)}`,
    );
  }

  try {
    do await runEpoch(epochs.length + 1);
    while (epochs.length < lastEpoch && !outOfPatience(epochs, settings));
  } finally {
    await learner.release();
    await scorer.release();
  }
  // A run that was resumed after its last step has measured nothing.
  if (pace.tokensPerSecond() > 0) context.record({ tokensPerSecond: Math.round(pace.tokensPerSecond()) });

  const kept = bestEpoch(epochs, settings.selectBy);
  const history = {
    seed,
    settings: { ...settings, learningRate },
    epochs,
    bestEpoch: kept + 1,
    validationScore: epochs[kept]!.validationScore,
  };
  return { model, weights: best, history };
}

function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}
