import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  type Calibration,
  type DataSettings,
  embedsTexts,
  ENCODER_MODEL,
  isUserError,
  type LabelSpace,
  MODEL_FOLDER,
  type ModelDescription,
  TRAINED_ON,
  UserError,
} from '@threadwise/contracts';
import type { TokenizerSource } from '@threadwise/featurise';
import { combinedSpace } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import type { ModelFiles, Pretrained } from '@threadwise/models';
import { readJson } from '@threadwise/tables';
import type { RunChoice } from './choose-runs.ts';
import { TRAINED_ON_FILE } from './fingerprints.ts';
import { checkDigests, damagedFile, DESCRIPTION_FILE } from './folder-digests.ts';

/** Where a model folder keeps an encoder that was not fine-tuned. */
export const FROZEN_FOLDER = 'encoder';

/** All that a model is, whether in a store or in a folder. Its weights are not yet read. */
export interface SavedModel {
  runs: ModelFiles[];
  /** Of a combined system. */
  members: SavedModel[];
  /** The encoder under adapters, or under a model that reads vectors. */
  frozen: Pretrained | null;
  description: ModelDescription;
  space: LabelSpace;
  calibration: Calibration;
  tokenizer: TokenizerSource | null;
  /** Null for a folder, which does not know where that is. */
  trainingData: DataSettings | null;
  /** The fingerprints of its training and validation items. Null if the store or the folder lacks them. */
  trainedOn: () => Promise<number[] | null>;
}

/** Where it keeps each run's files: at its top, or for an ensemble in a folder a seed. */
export function runFolders({ seeds }: ModelDescription): string[] {
  return seeds.length > 1 ? seeds.map((seed) => `seed-${seed}/`) : [''];
}

/** Where it keeps a member of a combined system, as a model folder of its own. */
export function memberFolder(place: number): string {
  return `member-${place + 1}`;
}

export function isModelFolder(path: string): boolean {
  return isFile(join(path, DESCRIPTION_FILE));
}

export async function readModelFolder(folder: string, choice: RunChoice = {}): Promise<SavedModel> {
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
  const runs = runFolders(description).map((at) => ({
    model: file(`${at}model.json`),
    weights: file(`${at}model.safetensors`),
  }));
  const members = (description.members ?? []).map((_, i) =>
    dirname(file(`${memberFolder(i)}/${DESCRIPTION_FILE}`)),
  );
  const embeds = embedsTexts(description);
  const isFrozen = embeds || `${FROZEN_FOLDER}/config.json` in (description.digests ?? {});
  const frozen = isFrozen
    ? { config: file(`${FROZEN_FOLDER}/config.json`), weights: file(`${FROZEN_FOLDER}/model.safetensors`) }
    : null;
  const tokenizer = description.rendering && file(`${embeds ? `${FROZEN_FOLDER}/` : ''}tokenizer.json`);
  await checkDigests(folder, description, read);

  const space = await combinedSpace(runs.map(({ model }) => model)).catch(damaged('model.json'));
  const fineTuned = () => readJson(runs[0]!.model, ENCODER_MODEL).catch(damaged('model.json'));
  return {
    description,
    runs,
    members: await inTurn(members, (member) => readModelFolder(member)),
    space,
    calibration: description.calibration,
    trainingData: null,
    async trainedOn() {
      if (!(TRAINED_ON_FILE in (description.digests ?? {}))) return null;
      const path = file(TRAINED_ON_FILE);
      await checkDigests(folder, description, [TRAINED_ON_FILE]);
      return (await readJson(path, TRAINED_ON)).fingerprints;
    },
    tokenizer:
      tokenizer === null
        ? null
        : { config: embeds ? frozen!.config : (await fineTuned()).encoder, tokenizer },
    frozen,
  };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
