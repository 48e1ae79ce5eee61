import { existsSync, realpathSync } from 'node:fs';
import { DATA_PATH_KEYS, type DataSettings, isUserError, UserError } from '@threadwise/contracts';
import { filesOf } from '@threadwise/lists';
import { locateData } from '@threadwise/readers';

/** Refuses to write over a file of the data to label, or of the training data. */
export async function protectInputs(
  outputs: readonly string[],
  toLabel: readonly string[],
  trainingData: DataSettings | null,
): Promise<void> {
  const trainedOn = trainingData ? await remainingFiles(trainingData) : [];
  for (const path of outputs.filter((output) => existsSync(output))) {
    const isAmong = (inputs: readonly string[]) =>
      inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(path));
    const name = isAmong(toLabel) ? 'the data to label' : isAmong(trainedOn) && "the model's training data";
    if (name) throw new UserError(`${path} is ${name}, and would be lost. Give --out another name.`);
  }
}

/** Predicting needs no training data, so part of it may be gone. Each path is therefore also looked up alone. */
async function remainingFiles(data: DataSettings): Promise<string[]> {
  const paths = DATA_PATH_KEYS.flatMap((key) => data[key] ?? []);
  const locate = (settings: DataSettings) =>
    locateData(settings).then(
      ({ inputs }) => inputs,
      (error: unknown) => {
        if (isUserError(error)) return [];
        throw error;
      },
    );
  return filesOf([paths, await Promise.all([data, ...paths.map((path) => ({ path }))].map(locate))]);
}
