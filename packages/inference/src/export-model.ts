import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  ENCODER_MODEL,
  type EncoderModel,
  MARKERS,
  MODEL_FOLDER,
  type ModelFolder,
  readsOf,
  TRAINED_ON,
  UserError,
} from '@threadwise/contracts';
import { exportedTokenizer } from '@threadwise/featurise';
import { calibrate, columnNames } from '@threadwise/labels';
import { inTurn, sum } from '@threadwise/lists';
import { inferenceModel, readClassifierWeights, readEncoderWeights, writePeft } from '@threadwise/models';
import { removeAfter } from '@threadwise/store';
import { readJson, writeJson } from '@threadwise/tables';
import { caveatOf, hasLearntNothing, warningsOf } from './caveats.ts';
import { TRAINED_ON_FILE } from './fingerprints.ts';
import { addDigests, DESCRIPTION_FILE, filesIn } from './folder-digests.ts';
import { modelCard } from './model-card.ts';
import { FROZEN_FOLDER, memberFolder, runFolders, type SavedModel } from './saved-model.ts';

/** A protobuf holds 2 GiB at most, and the graph needs a little of that. */
const MAX_ONNX_WEIGHT_BYTES = 2.1e9;

export interface Exported {
  folder: string;
  system: string;
  /** Null for a model that takes none, and for an ensemble. */
  seed: number | null;
  /** Relative to the folder. */
  files: string[];
  /** Whether its test score is no better than one answer for every message. */
  learntNothing: boolean;
  /** Why its scores give no reason to use it, as its card says. Null if they do. */
  caveat: string | null;
  /** That, and each operating point that could not be reached. */
  warnings: string[];
}

/** Writes a model to a new or empty folder. */
export async function writeModelFolder(saved: SavedModel, path: string): Promise<Exported> {
  const folder = resolve(path);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new UserError(`${folder} exists, and is not an empty folder. Remove it, or name another.`);
  }

  // The folder appears whole or not at all.
  const temporary = `${folder}.${randomUUID()}.tmp`;
  await mkdir(temporary, { recursive: true });
  await removeAfter(temporary, async () => {
    const fingerprints = await saved.trainedOn();
    if (fingerprints) await writeJson(join(temporary, TRAINED_ON_FILE), TRAINED_ON, { fingerprints });
    await writeFolder(temporary, saved);
    await rename(temporary, folder);
  });
  const { system, seeds } = saved.description;
  return {
    folder,
    system,
    seed: seeds.length === 1 ? seeds[0]! : null,
    files: filesIn(folder),
    learntNothing: hasLearntNothing(saved.description),
    caveat: caveatOf(saved),
    warnings: warningsOf(saved),
  };
}

async function writeFolder(folder: string, saved: SavedModel): Promise<void> {
  const { space, calibration, tokenizer, frozen } = saved;
  const description: ModelFolder = {
    ...saved.description,
    columns: columnNames(space),
    calibration,
    thresholds: space.kind === 'labels' ? calibrate(space, calibration, space.thresholds) : null,
    digests: null,
  };
  await writeJson(join(folder, DESCRIPTION_FILE), MODEL_FOLDER, description);
  const places = runFolders(description);
  await inTurn(saved.runs, async (run, i) => {
    await mkdir(join(folder, places[i]!), { recursive: true });
    await copy(run.model, join(folder, places[i]!, 'model.json'));
    await copy(run.weights, join(folder, places[i]!, 'model.safetensors'));
  });
  await inTurn(saved.members, async (member, i) => {
    await mkdir(join(folder, memberFolder(i)));
    await writeFolder(join(folder, memberFolder(i)), member);
  });
  const model = readsOf(description.kind) === 'tokens' ? await writeFineTuned(folder, saved) : undefined;
  // A search may have chosen to train every weight.
  if (frozen && (!model || model.adapter)) {
    await mkdir(join(folder, FROZEN_FOLDER));
    await copy(frozen.config, join(folder, FROZEN_FOLDER, 'config.json'));
    await copy(frozen.weights, join(folder, FROZEN_FOLDER, 'model.safetensors'));
    await copy(tokenizer!.tokenizer, join(folder, FROZEN_FOLDER, 'tokenizer.json'));
  }
  await addDigests(folder);
  const hasOnnx = existsSync(join(folder, 'model.onnx'));
  await writeFile(join(folder, 'README.md'), modelCard(description, space, hasOnnx, model?.adapter));
}

/** What transformers and onnxruntime read. */
async function writeFineTuned(
  folder: string,
  { description, runs, tokenizer, calibration, frozen }: SavedModel,
): Promise<EncoderModel> {
  const write = (name: string, value: object, indent = 2) =>
    writeFile(join(folder, name), `${JSON.stringify(value, null, indent)}\n`);
  const model = await readJson(runs[0]!.model, ENCODER_MODEL);
  const { encoder } = model;
  const exported = exportedTokenizer(await readFile(tokenizer!.tokenizer, 'utf8'), encoder);
  await write('tokenizer.json', exported.tokenizer, 0);
  await write('tokenizer_config.json', exported.config);
  // Beside adapters, transformers would take a config for that of model.safetensors, and make up what that lacks.
  if (!model.adapter) {
    await write('config.json', {
      ...encoder,
      pad_token_id: encoder.pad_token_id ?? undefined,
      vocab_size: encoder.vocab_size + MARKERS.length,
    });
  }
  // An ensemble is calibrated after its mean is taken, so each of its graphs gives a run's own probabilities.
  const ofRun = runs.length > 1 ? { temperature: 1, biases: calibration.biases.map(() => 0) } : calibration;
  const pretrained = model.adapter ? await readEncoderWeights(frozen!.weights, encoder) : [];
  await inTurn(runFolders(description), async (place, i) => {
    const trained = await readClassifierWeights(model, runs[i]!.weights);
    if (model.adapter) await writePeft({ ...model, weights: trained }, join(folder, place, 'adapter'));
    const weights = new Map([...pretrained, ...trained]);
    if (sum([...weights.values()], ({ data }) => data.byteLength) <= MAX_ONNX_WEIGHT_BYTES)
      await writeFile(join(folder, place, 'model.onnx'), inferenceModel(model, weights, ofRun));
  });
  return model;
}

/** Unlike `copyFile`, it does not pass on the mode of the store's files. */
function copy(from: string, to: string): Promise<void> {
  return pipeline(createReadStream(from), createWriteStream(to));
}
