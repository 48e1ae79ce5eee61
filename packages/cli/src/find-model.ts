import { existsSync } from 'node:fs';
import { type DataSettings, UserError } from '@threadwise/contracts';
import {
  DESCRIPTION_FILE,
  type Exported,
  isModelFolder,
  type Model,
  openModel,
  readModelFolder,
  readStoredModel,
  type RunChoice,
  type RuntimeOptions,
  type SavedModel,
  writeModelFolder,
} from '@threadwise/inference';
import { findWorkspace, loadPipeline, pipelineNames } from '@threadwise/pipeline';
import { storedModels } from '@threadwise/runner';
import { suggest } from '@threadwise/texts';

export interface ModelChoice extends RunChoice {
  /** A folder in the workspace that holds the pipeline; by default the current one. */
  workspace?: string;
}

export type LoadOptions = ModelChoice & RuntimeOptions;
export type ExportOptions = ModelChoice;

/** Loads a folder that `export` wrote, or a system of a pipeline's last run: by default its best on validation. */
export async function loadModel(nameOrFolder: string, options: LoadOptions = {}): Promise<Model> {
  return openModel(await findModel(nameOrFolder, options), options);
}

/** Writes a pipeline's system, by default the best run of the best on validation, to a new or empty folder. */
export async function exportModel(
  name: string,
  path: string,
  options: ExportOptions = {},
): Promise<Exported> {
  return writeModelFolder(await findInStore(name, options), path);
}

/** A folder that `export` wrote, or else a pipeline's name. */
export async function findModel(nameOrFolder: string, choice: ModelChoice): Promise<SavedModel> {
  if (isModelFolder(nameOrFolder)) return readModelFolder(nameOrFolder, choice);
  const names = pipelineNames(findWorkspace(choice.workspace ?? '.'));
  if (names.includes(nameOrFolder)) return findInStore(nameOrFolder, choice);
  throw new UserError(
    `"${nameOrFolder}" is neither a pipeline nor a folder that \`threadwise export\` wrote, which has a ` +
      `${DESCRIPTION_FILE}. ${suggest(nameOrFolder, names)}`.trim(),
  );
}

export async function findInStore(name: string, choice: ModelChoice): Promise<SavedModel> {
  const pipeline = loadPipeline(findWorkspace(choice.workspace ?? '.'), name);
  const { store, root, data } = pipeline;
  const saved = await readStoredModel(
    { pipeline: name, store, root, ...(await storedModels(pipeline)) },
    choice,
  );
  const { subset } = saved.description;
  return { ...saved, trainingData: { ...data, ...(subset !== null && { subset }) } };
}

/** A command's data: a path, or else the settings of the pipeline of that name. */
export function pathOrSettings(data: string): string | DataSettings {
  const root = findWorkspace('.');
  return !existsSync(data) && pipelineNames(root).includes(data) ? loadPipeline(root, data).data : data;
}
