import {
  ENCODER_MODEL,
  QUERIES,
  readJson,
  readTokens,
  type Task,
  unpackSequences,
} from '@threadwise/contracts';
import { probabilities, readClassifierWeights } from '@threadwise/models';
import { chooseRuntime } from './runtime.ts';
import { createScorer } from './scorer.ts';
import { type PredictInputs, writePredictions } from './write-predictions.ts';

export const predict: Task<object, PredictInputs> = async (_, inputs, out, context) => {
  const model = await readJson(inputs.model, ENCODER_MODEL);
  const weights = await readClassifierWeights(model, inputs.weights);
  const queries = await readTokens(inputs.queries, QUERIES);
  const scorer = await createScorer(model, weights, await chooseRuntime(context));
  const logits = await scorer
    .logits(weights, unpackSequences(queries), (progress) =>
      context.progress({ ...progress, activity: 'predicting' }),
    )
    .finally(scorer.release);
  const rows = logits.map((row) => probabilities(model.space, row));
  await writePredictions(out, queries.id, model.space, rows);
};
