import {
  NGRAM_MODEL,
  QUERIES,
  readJson,
  readTokens,
  type Task,
  unpackSequences,
} from '@threadwise/contracts';
import { predictNgram as probabilitiesOf, readNgram } from '@threadwise/models';
import { type PredictInputs, writePredictions } from './write-predictions.ts';

export const predictNgram: Task<object, PredictInputs> = async (_, inputs, out) => {
  const { space } = await readJson(inputs.model, NGRAM_MODEL);
  const model = await readNgram(inputs.weights, space);
  const queries = await readTokens(inputs.queries, QUERIES);
  await writePredictions(out, queries.id, space, probabilitiesOf(model, unpackSequences(queries)));
};
