import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Calibration,
  combinedHeldOut,
  combinedSpace,
  type DataSettings,
  ENCODER_MODEL,
  isUserError,
  type LabelSpace,
  MODEL_FOLDER,
  type ModelDescription,
  readJson,
  UserError,
} from '@threadwise/contracts';
import type { TokenizerSource } from '@threadwise/featurise';
import { fitCalibration } from '@threadwise/models';
import {
  findTrained,
  findWorkspace,
  loadPipeline,
  pipelineNames,
  type RunChoice,
  suggest,
} from '@threadwise/pipeline';
import type { SavedRuns } from '@threadwise/train';
import { settingsToKeep } from './new-data.ts';

export const DESCRIPTION_FILE = 'threadwise.json';
/** Where a model folder keeps an encoder that was not fine-tuned. */
export const FROZEN_FOLDER = 'encoder';

/** All that a model is, whether in a store or in a folder. Its weights are not yet read. */
export interface SavedModel extends SavedRuns {
  description: ModelDescription;
  space: LabelSpace;
  calibration: Calibration;
  tokenizer: TokenizerSource | null;
  /** Null for a folder, which does not know where that is. */
  trainingData: DataSettings | null;
}

export interface ModelChoice extends RunChoice {
  /** A folder in the workspace that holds the pipeline; by default the current one. */
  workspace?: string;
}

/** A folder that `export` wrote, or else a pipeline's name. */
export async function findModel(nameOrFolder: string, choice: ModelChoice): Promise<SavedModel> {
  if (isFile(join(nameOrFolder, DESCRIPTION_FILE))) return readFolder(nameOrFolder, choice);
  const names = pipelineNames(findWorkspace(choice.workspace ?? '.'));
  if (names.includes(nameOrFolder)) return findInStore(nameOrFolder, choice);
  throw new UserError(
    `"${nameOrFolder}" is neither a pipeline nor a folder that \`threadwise export\` wrote, which has a ` +
      `${DESCRIPTION_FILE}. ${suggest(nameOrFolder, names)}`.trim(),
  );
}

export async function findInStore(name: string, choice: ModelChoice): Promise<SavedModel> {
  const pipeline = loadPipeline(findWorkspace(choice.workspace ?? '.'), name);
  const { description, runs, tokenizer, frozen } = await findTrained(pipeline, choice);
  const space = await combinedSpace(runs.map(({ model }) => model));
  const calibration = fitCalibration(space, await combinedHeldOut(runs.map(({ heldOut }) => heldOut)));
  return {
    description: { ...description, data: settingsToKeep(description.data) },
    trainingData: { ...pipeline.data, ...(description.subset !== null && { subset: description.subset }) },
    runs,
    frozen,
    tokenizer,
    space,
    calibration,
  };
}

async function readFolder(folder: string, choice: RunChoice): Promise<SavedModel> {
  const idle = (['system', 'seed', 'ensemble', 'subset'] as const).find(
    (key) => (choice[key] ?? false) !== false,
  );
  if (idle) {
    throw new UserError(
      `${folder} holds one model, so there is no ${idle} to choose. Name the pipeline instead.`,
    );
  }
  const file = (...parts: string[]) => {
    if (isFile(join(folder, ...parts))) return join(folder, ...parts);
    throw new UserError(`${folder} lacks ${join(...parts)}. Copy the whole folder, or export it again.`);
  };
  const damaged = (error: unknown): never => {
    if (isUserError(error)) throw error;
    throw new UserError(`${DESCRIPTION_FILE} or model.json is damaged in ${folder}. Export it again.`, {
      cause: error,
    });
  };

  const description = await readJson(file(DESCRIPTION_FILE), MODEL_FOLDER).catch(damaged);
  const run = { model: file('model.json'), weights: file('model.safetensors') };
  const space = await combinedSpace([run.model]).catch(damaged);
  const saved = { description, runs: [run], space, calibration: description.calibration, trainingData: null };
  if (description.rendering === null) return { ...saved, tokenizer: null, frozen: null };
  if (description.kind === 'encoder') {
    const { encoder } = await readJson(run.model, ENCODER_MODEL).catch(damaged);
    return { ...saved, tokenizer: { config: encoder, tokenizer: file('tokenizer.json') }, frozen: null };
  }
  const config = file(FROZEN_FOLDER, 'config.json');
  return {
    ...saved,
    tokenizer: { config, tokenizer: file(FROZEN_FOLDER, 'tokenizer.json') },
    frozen: { config, weights: file(FROZEN_FOLDER, 'model.safetensors') },
  };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
