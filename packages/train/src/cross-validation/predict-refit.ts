import { type CrossValidatedModel, POOL_IDS, readParquet, type Task } from '@threadwise/contracts';
import { type PredictInputs, writePredictions } from '../write-predictions.ts';
import { createEstimator } from './estimators.ts';

/** `queries` are the texts or vectors of the test items, and `ids` names them. */
export const predictRefit: Task<{ model: CrossValidatedModel }, PredictInputs & { ids: string }> = async (
  { model },
  inputs,
  out,
  context,
) => {
  const estimator = createEstimator(model, context);
  const fitted = await estimator.load(inputs);
  const ids = (await readParquet(inputs.ids, POOL_IDS)).map(({ id }) => id);
  await writePredictions(out, ids, fitted.space, await fitted.predict(await estimator.read(inputs.queries)));
};
