import {
  NGRAM_CLASSES,
  QUERIES,
  readJson,
  readTokens,
  type Task,
  unpackSequences,
} from '@threadwise/contracts';
import { predictNgram as probabilitiesOf, readNgram } from '@threadwise/models';
import { type PredictInputs, writePredictions } from './write-predictions.ts';

export const predictNgram: Task<object, PredictInputs> = async (_, inputs, out) => {
  const { classes } = await readJson(inputs.model, NGRAM_CLASSES);
  const model = await readNgram(inputs.weights, classes.length);
  const queries = await readTokens(inputs.queries, QUERIES);
  await writePredictions(out, queries.id, classes, probabilitiesOf(model, unpackSequences(queries)));
};
