import type { Weights } from '@threadwise/autograd';
import {
  type EncoderModel,
  type History,
  labelSpace,
  mean,
  readEncoderConfig,
  SCORE_NAMES,
  type TaskContext,
  type TrainSettings,
} from '@threadwise/contracts';
import { probabilities } from '@threadwise/models';
import { checkpointer } from './checkpoint.ts';
import { type DatasetFiles, labelsOf, readDataset, tokensOf } from './dataset.ts';
import { bestEpoch, outOfPatience } from './early-stopping.ts';
import { notFinite } from './learner.ts';
import { countTokens } from './micro-batches.ts';
import { epochBatches } from './sampling.ts';
import { rateSchedule } from './schedule.ts';
import { settle } from './settle.ts';
import { startRun } from './start-run.ts';
import { validate, type Validation, validationLoss } from './validation.ts';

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
  { train, seed, stopAfter }: TrialSettings,
  inputs: RunInputs,
  context: TaskContext,
): Promise<{ model: EncoderModel; weights: Weights; history: History; validation: Validation }> {
  const dataset = await readDataset(inputs);
  const encoder = await readEncoderConfig(inputs.config);
  const settings = settle(train, encoder, dataset.labelling);
  const space = labelSpace(dataset.labelling, settings.head, labelsOf(dataset.train));
  const model = { encoder, space, pooling: settings.pooling, output: settings.output };
  const batchesOf = (epoch: number) => epochBatches(dataset.train, settings, seed, epoch);
  const schedule = rateSchedule(settings, batchesOf(1).length);
  const lastEpoch = Math.min(settings.maxEpochs ?? Infinity, stopAfter ?? Infinity);

  const rateAt = (step: number) => settings.learningRate * schedule(step);
  const run = await startRun({ model, weights: inputs.weights, dataset, settings, seed, rateAt }, context);
  const { learner, scorer, pace, epochs, losses } = run;
  let bestValidation: Validation | undefined;

  const validationTokens = tokensOf(dataset.validation);
  const validateLogits = (logits: number[][]) =>
    validate(
      space,
      settings.thresholds,
      dataset,
      logits.map((row) => probabilities(space, row)),
    );
  const saveIfDue = checkpointer(context, () => ({
    trainer: learner.state(),
    epochs,
    losses,
    best: run.best,
    loweredBudget: run.loweredBudget(),
  }));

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
    const validation = validateLogits(logits);
    const scores = {
      steps: batches.length,
      trainLoss: mean(losses),
      validationLoss: validationLoss(model, dataset, logits, settings),
      validationScore: validation.score,
    };
    if (!Number.isFinite(scores.validationLoss))
      throw notFinite(`on validation after epoch ${epoch}`, settings.precision);
    epochs.push(scores);
    losses.length = 0;
    if (bestEpoch(epochs, settings.selectBy) === epoch - 1)
      [run.best, bestValidation] = [weights, validation];
    context.log(
      `${activity}: loss ${scores.trainLoss.toFixed(3)}, validation loss ${scores.validationLoss.toFixed(3)}, ` +
        `validation ${SCORE_NAMES[dataset.labelling.task]} ${scores.validationScore.toFixed(1)}`,
    );
  }

  try {
    do await runEpoch(epochs.length + 1);
    while (epochs.length < lastEpoch && !outOfPatience(epochs, settings));
    // A checkpoint holds the best weights, and not what they predicted.
    bestValidation ??= validateLogits(await scorer.logits(run.best, validationTokens));
  } finally {
    await learner.release();
    await scorer.release();
  }
  // A run that was resumed after its last step has measured nothing.
  if (pace.tokensPerSecond() > 0) context.record({ tokensPerSecond: Math.round(pace.tokensPerSecond()) });
  if (settings.precision === 'fp16') context.record({ stepsSkipped: learner.state().counters.stepsSkipped });

  const kept = bestEpoch(epochs, settings.selectBy);
  const history = {
    seed,
    settings,
    epochs,
    bestEpoch: kept + 1,
    validationScore: epochs[kept]!.validationScore,
  };
  return {
    model: { ...model, space: bestValidation.space },
    weights: run.best,
    history,
    validation: bestValidation,
  };
}
