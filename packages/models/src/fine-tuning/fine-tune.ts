import { type EncoderModel, SCORE_NAMES, type TrainSettings } from '@threadwise/contracts';
import { probabilities, tuneAndScore } from '@threadwise/labels';
import { mean, sum } from '@threadwise/lists';
import { readEncoderConfig } from '@threadwise/tables';
import type { FineTuned } from '../encoders/classifier.ts';
import { openFrozen } from '../encoders/frozen-weights.ts';
import type { Examples, Fit, Lesson } from '../model-kind.ts';
import type { Runtime } from '../runtime.ts';
import { checkpointer } from './checkpoint.ts';
import { bestEpoch, outOfPatience } from './early-stopping.ts';
import { zipExamples } from './examples.ts';
import { notFinite } from './learner.ts';
import { countTokens } from './micro-batches.ts';
import { epochBatches } from './sampling.ts';
import { rateSchedule } from './schedule.ts';
import { settle } from './settle.ts';
import { startRun } from './start-run.ts';
import { validationLoss } from './validation-loss.ts';

/** Gives the weights of the epoch that is best on validation or, without validation items, those of the last. */
export async function fineTune(
  lesson: Lesson<Int32Array>,
  given: TrainSettings,
  runtime: Runtime,
): Promise<Fit<FineTuned>> {
  const { space, validation, pretrained, seed, stopAfter } = lesson;
  const train = zipExamples(lesson.train);
  const encoder = await readEncoderConfig(pretrained!.config);
  const settings = settle(given, encoder, space.labelling);
  const { pooling, output, headForm, adapterRank: rank, adapterLayers: layers = 'all' } = settings;
  const frozen = rank === undefined ? undefined : await openFrozen(pretrained!, encoder, runtime);
  const precision = settings.precision === 'int8' ? 'int8' : 'fp32';
  const model: EncoderModel = {
    encoder,
    space,
    pooling,
    output,
    headForm,
    ...(frozen && { adapter: { rank: rank!, layers, precision, encoder: frozen.digest } }),
  };
  const batchesOf = (epoch: number) => epochBatches(train, settings, seed, epoch);
  const steps = batchesOf(1).length;
  const schedule = rateSchedule(settings, steps);
  const lastEpoch = Math.min(settings.maxEpochs ?? Infinity, stopAfter ?? Infinity);
  const rateAt = (step: number) => settings.learningRate * schedule(step);
  const run = await startRun(
    {
      model,
      weights: pretrained!.weights,
      frozen: frozen?.weights,
      train,
      validates: validation !== undefined,
      settings,
      seed,
      rateAt,
    },
    runtime,
  );
  const { learner, scorer, pace, epochs, losses } = run;
  const finished = () => (learner.state().counters.stepsTaken - losses.length) / steps;
  const saveIfDue = checkpointer(runtime, () => ({
    trainer: learner.state(),
    epochs,
    losses,
    best: run.best,
    loweredBudget: run.loweredBudget(),
  }));
  const toProbabilities = (logits: number[][]) => logits.map((row) => probabilities(space, row));
  let validated: number[][] | undefined;

  async function learnEpoch(epoch: number): Promise<void> {
    const batches = batchesOf(epoch);
    // Time left runs to the last epoch, or without one to the end of this. A forward pass costs a third of a step.
    const epochTokens = countTokens(batches.flat()) + sum(validation?.rows ?? [], ({ length }) => length) / 3;
    let tokensLeft = epochTokens * (Number.isFinite(lastEpoch) ? lastEpoch - epoch + 1 : 1);
    tokensLeft -= countTokens(batches.slice(0, losses.length).flat());
    for (const call of pace.calls(batches.slice(losses.length), countTokens)) {
      const recent = await learner.learn(call);
      for (const loss of recent) losses.push(loss);
      await saveIfDue();
      tokensLeft -= countTokens(call.flat());
      runtime.progress({
        activity: nameOfEpoch(epoch, lastEpoch),
        unit: 'step',
        done: losses.length,
        total: steps,
        loss: mean(recent),
        tokensPerSecond: pace.tokensPerSecond(),
        secondsLeft: tokensLeft / pace.tokensPerSecond(),
      });
    }
  }

  async function validateEpoch(epoch: number, held: Examples<Int32Array>): Promise<void> {
    const weights = learner.weights();
    const logits = await scorer!.logits(weights, held.rows, async (progress) => {
      await saveIfDue();
      runtime.progress({ ...progress, activity: `${nameOfEpoch(epoch, lastEpoch)}, validating` });
    });
    const scores = {
      steps,
      trainLoss: mean(losses),
      validationLoss: validationLoss(model, { train, validation: zipExamples(held) }, logits, settings),
      validationScore: tuneAndScore(space, settings.thresholds, held.labels, toProbabilities(logits)).score,
    };
    if (!Number.isFinite(scores.validationLoss))
      throw notFinite(`on validation after epoch ${epoch}`, settings.precision);
    epochs.push(scores);
    if (bestEpoch(epochs, settings.selectBy) === epoch - 1)
      [run.best, validated] = [weights, toProbabilities(logits)];
    runtime.log(
      `${nameOfEpoch(epoch, lastEpoch)}: loss ${scores.trainLoss.toFixed(3)}, validation loss ${scores.validationLoss.toFixed(3)}, ` +
        `validation ${SCORE_NAMES[space.labelling.task]} ${scores.validationScore.toFixed(1)}`,
    );
  }

  try {
    do {
      const epoch = finished() + 1;
      await learnEpoch(epoch);
      if (validation) await validateEpoch(epoch, validation);
      losses.length = 0;
    } while (finished() < lastEpoch && !(validation && outOfPatience(epochs, settings)));
  } finally {
    await learner.release();
    await scorer?.release();
  }
  // A run that was resumed after its last step has measured nothing.
  if (pace.tokensPerSecond() > 0) runtime.record({ tokensPerSecond: Math.round(pace.tokensPerSecond()) });
  if (settings.precision === 'fp16') runtime.record({ stepsSkipped: learner.state().counters.stepsSkipped });
  return {
    model: { ...model, weights: validation ? run.best : learner.weights(), pretrained },
    history: { settings, epochs, bestEpoch: validation ? bestEpoch(epochs, settings.selectBy) + 1 : null },
    // A checkpoint holds the best weights and not what they predicted, so a resumed run may lack this.
    validated,
  };
}

function nameOfEpoch(epoch: number, last: number): string {
  return Number.isFinite(last) ? `epoch ${epoch} of ${last}` : `epoch ${epoch}`;
}
