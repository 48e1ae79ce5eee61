import {
  type EncoderFiles,
  FEATURES,
  ITEMS,
  maxPositions,
  MESSAGES,
  type StoredModel,
  type StoredModels,
  type TokenizerFiles,
  UserError,
} from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { calibrationOf, chooseOperatingPoints, combinedHeldOut } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { blobPath, distrustBlob, hasBlob, isWeights, readRecord, rememberedDigest } from '@threadwise/store';
import { readEncoderConfig, readJson, readParquet } from '@threadwise/tables';
import { needsOf } from './choose-items.ts';
import { chooseRuns, type RunChoice } from './choose-runs.ts';
import { fingerprintsOf } from './fingerprints.ts';
import { settingsToKeep } from './new-data.ts';
import type { SavedModel } from './saved-model.ts';
import { SCORED_RUNS } from './scored-runs.ts';

/** Where a pipeline's last run is kept. */
export interface Stored extends StoredModels {
  pipeline: string;
  store: string;
  /** The workspace, from which an encoder's folder is found. */
  root: string;
}

export async function readStoredModel(
  stored: Stored,
  choice: RunChoice,
  of?: { seeds: number[] },
): Promise<SavedModel> {
  const { pipeline } = stored;
  const results = await readJson(
    await outputPath(stored, { id: 'evaluate', key: stored.results }, 'results.json'),
    SCORED_RUNS,
  );
  const { system, subset, runs: chosen, scores } = chooseRuns(pipeline, results, choice, of);
  const model = stored.models.find((other) => other.system === system.name && other.subset === subset);
  if (!model) throw lostRun(pipeline);
  const runs = await inTurn(chosen, async ({ seed }) => {
    const run = model.runs.find((other) => other.seed === seed)!;
    const path = (file: string) => outputPath(stored, run, file);
    return {
      model: await path('model.json'),
      weights: await path('model.safetensors'),
      heldOut: await path('held-out.parquet'),
      history: await path('history.json'),
    };
  });
  const files = model.encoder && (await encoderFiles(stored, model));
  const limit = files ? maxPositions(await readEncoderConfig(files.config)) : Infinity;
  const { kind, rendering, synthetic } = model;
  const seeds = chosen.flatMap(({ seed }) => seed ?? []);
  const members = await inTurn(model.members ?? [], (member) =>
    readStoredModel(stored, { system: member, subset: subset ?? undefined }, { seeds }),
  );
  const needed = members.flatMap(({ description }) => needsOf(description));
  const calibrated = await calibrationOf(kind, runs, model.labels);
  const targets = of ? undefined : model.operatingTargets;
  const heldOut = targets && (await combinedHeldOut(runs.map(({ heldOut }) => heldOut)));
  return {
    description: {
      pipeline,
      system: system.name,
      subset,
      kind,
      encoder: system.encoder,
      seeds,
      members: model.members,
      needs: model.members ? FEATURES.filter((feature) => needed.includes(feature)) : model.needs,
      rendering: rendering && { ...rendering, maxTokens: Math.min(rendering.maxTokens, limit) },
      data: settingsToKeep(model.data),
      synthetic,
      advisedTestLabels: model.advisedTestLabels,
      operatingPoints: targets && chooseOperatingPoints(calibrated, heldOut!, targets),
      scores,
    },
    runs,
    members,
    trainingData: null,
    trainedOn: () => trainedOn(stored, subset ?? undefined),
    tokenizer: files && { config: files.config, tokenizer: files.tokenizer },
    frozen: files?.weights === undefined ? null : { config: files.config, weights: files.weights },
    ...calibrated,
  };
}

async function trainedOn(stored: Stored, subset?: string): Promise<number[] | null> {
  const key = stored.ingestKey(subset);
  const outputs = (key && (await readRecord(stored.store, key))?.outputs) || [];
  const prints = await inTurn(['train', 'validation'], async (split) => {
    const [messages, items] = ['messages', 'items'].map(
      (part) => outputs.find(({ name }) => name === `${part}.${split}.parquet`)?.digest,
    );
    for (const digest of [messages, items])
      if (!digest || !(await hasBlob(stored.store, digest))) return null;
    return fingerprintsOf({
      messages: await readParquet(blobPath(stored.store, messages!), MESSAGES),
      items: await readParquet(blobPath(stored.store, items!), ITEMS),
    });
  });
  return prints.includes(null) ? null : [...new Set((prints as number[][]).flat())].sort((a, b) => a - b);
}

async function outputPath(
  { pipeline, store }: Stored,
  { id, key }: { id: string; key: string },
  file: string,
): Promise<string> {
  const digest = (await readRecord(store, key))?.outputs.find(({ name }) => name === file)?.digest;
  if (digest !== undefined) {
    // A failing disk changes bytes unseen, and an export would vouch for them. So they are read each time.
    await distrustBlob(store, digest).catch(() => undefined);
    if (await hasBlob(store, digest)) return blobPath(store, digest);
  }
  if (!isWeights(file)) throw lostRun(pipeline);
  throw new UserError(
    `The store lacks the weights of ${id}, or they are damaged. \`threadwise pull ${pipeline} --weights\` fetches them, or fits those that are not shared. ` +
      `If that does not help, as after an edit, run \`threadwise run ${pipeline}\` first.`,
  );
}

function lostRun(pipeline: string): UserError {
  return new UserError(
    `The store has lost the last run of ${pipeline}. Run \`threadwise run ${pipeline}\` first.`,
  );
}

async function encoderFiles({ pipeline, store, root }: Stored, { system, encoder }: StoredModel) {
  const { name, digests } = encoder!;
  const found: TokenizerFiles & Partial<EncoderFiles> = await resolveEncoder(name, {
    base: root,
    weights: digests.weights !== undefined,
  });
  const files = { ...found, weights: digests.weights && found.weights };
  for (const part of ['config', 'tokenizer', 'weights'] as const) {
    if (files[part] !== undefined && digests[part] !== (await rememberedDigest(store, files[part]))) {
      throw new UserError(
        `The files of the encoder ${name} are not those that ${system} was trained with. Run \`threadwise run ${pipeline}\` first.`,
      );
    }
  }
  return files;
}
