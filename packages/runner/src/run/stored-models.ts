import { type StoredModels, UserError } from '@threadwise/contracts';
import { EVALUATE, ingestOf, type Pipeline } from '@threadwise/pipeline';
import { migrateRuns } from './first-models.ts';
import { artifactsFolder, readManifest } from './manifest.ts';

/** The models of the last run that reached its results, whatever has been edited, run or upgraded since. */
export async function storedModels(pipeline: Pipeline): Promise<StoredModels> {
  const { name, store } = pipeline;
  const { evaluated } = await readManifest(artifactsFolder(pipeline));
  if (!evaluated) {
    throw new UserError(
      `The pipeline ${name} has not been run as far as its results, or artifacts/${name}/manifest.json is gone. Run \`threadwise run ${name}\` first.`,
    );
  }
  const keys = new Map(evaluated.tasks.map(({ id, key }) => [id, key]));
  const models = evaluated.models ?? (await migrateRuns(store, evaluated.runs!, keys));

  return { results: keys.get(EVALUATE)!, ingestKey: (subset) => keys.get(ingestOf(subset)), models };
}
