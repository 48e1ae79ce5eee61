import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Calibration,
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
import {
  findTrained,
  findWorkspace,
  loadPipeline,
  pipelineNames,
  type RunChoice,
  suggest,
} from '@threadwise/pipeline';
import { calibrationOf, type SavedRuns } from '@threadwise/train';
import { checkDigests, damagedFile, DESCRIPTION_FILE } from './folder-digests.ts';
import { settingsToKeep } from './new-data.ts';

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

export function isModelFolder(path: string): boolean {
  return isFile(join(path, DESCRIPTION_FILE));
}

/** A folder that `export` wrote, or else a pipeline's name. */
export async function findModel(nameOrFolder: string, choice: ModelChoice): Promise<SavedModel> {
  if (isModelFolder(nameOrFolder)) return readFolder(nameOrFolder, choice);
  const names = pipelineNames(findWorkspace(choice.workspace ?? '.'));
  if (names.includes(nameOrFolder)) return findInStore(nameOrFolder, choice);
  throw new UserError(
    `"${nameOrFolder}" is neither a pipeline nor a folder that \`threadwise export\` wrote, which has a ` +
      `${DESCRIPTION_FILE}. ${suggest(nameOrFolder, names)}`.trim(),
  );
}

export async function findInStore(name: string, choice: ModelChoice): Promise<SavedModel> {
  const pipeline = loadPipeline(findWorkspace(choice.workspace ?? '.'), name);
  const { description, runs, summary, tokenizer, frozen } = await findTrained(pipeline, choice);
  const { space, calibration } = await calibrationOf(description.kind, runs, summary.splits.train.labels);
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
  const read: string[] = [];
  const file = (name: string) => {
    if (!isFile(join(folder, name)))
      throw new UserError(`${folder} lacks ${name}. Copy the whole folder, or export it again.`);
    read.push(name);
    return join(folder, name);
  };
  const damaged = (name: string) => (error: unknown) => {
    throw isUserError(error) ? error : damagedFile(folder, name);
  };

  const description = await readJson(file(DESCRIPTION_FILE), MODEL_FOLDER).catch(damaged(DESCRIPTION_FILE));
  // It says which other files there are, so it is checked first.
  await checkDigests(folder, description, read.splice(0));
  const run = { model: file('model.json'), weights: file('model.safetensors') };
  const isFrozen = description.kind !== 'encoder' && description.rendering !== null;
  const frozen = isFrozen
    ? { config: file(`${FROZEN_FOLDER}/config.json`), weights: file(`${FROZEN_FOLDER}/model.safetensors`) }
    : null;
  const tokenizer = description.rendering && file(`${isFrozen ? `${FROZEN_FOLDER}/` : ''}tokenizer.json`);
  await checkDigests(folder, description, read);

  const space = await combinedSpace([run.model]).catch(damaged('model.json'));
  const fineTuned = () => readJson(run.model, ENCODER_MODEL).catch(damaged('model.json'));
  return {
    description,
    runs: [run],
    space,
    calibration: description.calibration,
    trainingData: null,
    tokenizer:
      tokenizer === null ? null : { config: frozen?.config ?? (await fineTuned()).encoder, tokenizer },
    frozen,
  };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
