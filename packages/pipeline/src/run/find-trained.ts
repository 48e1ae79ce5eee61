import {
  DATA_SUMMARY,
  type DataSettings,
  type DataSummary,
  maxPositions,
  type ModelDescription,
  type ModelKind,
  readEncoderConfig,
  readJson,
  RESULTS,
  type TokenizerFiles,
  UserError,
} from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { blobPath, distrustBlob, hasBlob, isWeights, readRecord, type TaskRecord } from '@threadwise/store';
import type { Pipeline } from '../file/load-pipeline.ts';
import { EVALUATE } from '../graph/graph.ts';
import type { InputsOf, SettingsOf, TaskKind } from '../task-kinds.ts';
import { artifactsFolder } from './artifacts.ts';
import { chooseRuns, type RunChoice } from './choose-runs.ts';
import { readManifest } from './manifest.ts';
import { digestSourceFiles } from './source-digests.ts';

export interface Trained {
  /** Its `data` is all of ingest's settings, with `targets` as they apply to new data. */
  description: ModelDescription;
  /** Paths in the store. */
  runs: { model: string; weights: string; heldOut: string; history: string }[];
  summary: DataSummary;
  tokenizer: TokenizerFiles | null;
  frozen: { config: string; weights: string } | null;
}

/**
 * A system as the last run that reached its results left it. Everything comes from the records of that run, so the
 * model stays usable when the data or the pipeline file is edited, after a shorter or failed run, and after an upgrade.
 */
export async function findTrained(pipeline: Pipeline, choice: RunChoice): Promise<Trained> {
  const { name, store, root } = pipeline;
  const runFirst = (why: string) => new UserError(`${why} Run \`threadwise run ${name}\` first.`);
  const { evaluated } = await readManifest(artifactsFolder(pipeline));
  if (!evaluated)
    throw runFirst(
      `The pipeline ${name} has not been run as far as its results, or artifacts/${name}/manifest.json is gone.`,
    );

  const lost = () => runFirst(`The store has lost the last run of ${name}.`);
  const recordOf = async (id: string): Promise<TaskRecord> => {
    const record = await readRecord(store, evaluated.tasks.find((task) => task.id === id)!.key);
    if (!record) throw lost();
    return record;
  };
  const ingredientsOf = async <Kind extends TaskKind>(id: string) =>
    (await recordOf(id)).ingredients as { settings: SettingsOf<Kind>; inputs: InputsOf<Kind> };
  const storedPath = async (id: string, file: string) => {
    const digest = (await recordOf(id)).outputs.find((output) => output.name === file)?.digest;
    if (digest !== undefined) {
      // A failing disk changes bytes unseen, and an export would vouch for them. So they are read each time.
      await distrustBlob(store, digest).catch(() => undefined);
      if (await hasBlob(store, digest)) return blobPath(store, digest);
    }
    if (!isWeights(file)) throw lost();
    throw new UserError(
      `The store lacks the weights of ${id}, or they are damaged. \`threadwise pull ${name} --weights\` fetches them, or fits those that are not shared. ` +
        `If that does not help, as after an edit, run \`threadwise run ${name}\` first.`,
    );
  };

  const results = await readJson(await storedPath(EVALUATE, 'results.json'), RESULTS);
  const { system, subset, runs, scores } = chooseRuns(name, results, choice);
  const ofSystem = evaluated.runs.filter((run) => run.system === system.name && run.subset === subset);
  const tasks = runs.map(({ seed }) => ofSystem.find((run) => run.seed === seed)!.task);
  const made = ofSystem[0]!;
  const ingest = await ingredientsOf<'ingest'>(made.ingest);
  const rendered = made.tokens && (await ingredientsOf<'featurise' | 'sentences'>(made.tokens.task));
  const embed = made.embed === undefined ? undefined : await ingredientsOf<'embed'>(made.embed);

  /** The store keeps no encoder, only the digests of its files. */
  const encoderFiles = async <Files extends object>(digests: Files): Promise<Files> => {
    const { encoder } = made.tokens!;
    const found = await resolveEncoder(encoder, { base: root, weights: 'weights' in digests });
    const paths = Object.keys(digests).map((key) => [key, found[key as keyof typeof found]] as const);
    const now = await digestSourceFiles(
      store,
      paths.map(([, path]) => ({ path, source: 'encoder' })),
    );
    if (Object.values(digests).some((digest, i) => digest !== now[i]!.digest)) {
      throw runFirst(
        `The files of the encoder ${encoder} are not those that ${system.name} was trained with.`,
      );
    }
    return Object.fromEntries(paths) as Files;
  };

  const tokenizer = rendered
    ? await encoderFiles({ config: rendered.inputs.config, tokenizer: rendered.inputs.tokenizer })
    : null;
  const rendering = tokenizer && {
    input: system.input ?? 'single',
    maxTokens: Math.min(
      rendered!.settings.maxTokens,
      maxPositions(await readEncoderConfig(tokenizer.config)),
    ),
  };
  const summary = await readJson(await storedPath(made.ingest, 'summary.json'), DATA_SUMMARY);
  const sawClaims = ingest.settings.targets === 'all' || !summary.features.includes('replies');
  const data: Partial<DataSettings> = { ...ingest.settings, targets: sawClaims ? 'all' : 'replies' };
  return {
    description: {
      pipeline: name,
      system: system.name,
      subset,
      kind: system.model as ModelKind,
      encoder: system.encoder,
      seeds: runs.flatMap(({ seed }) => seed ?? []),
      rendering,
      data,
      synthetic: summary.synthetic,
      scores,
    },
    runs: await Promise.all(
      tasks.map(async (id) => ({
        model: await storedPath(id, 'model.json'),
        weights: await storedPath(id, 'model.safetensors'),
        heldOut: await storedPath(id, 'held-out.parquet'),
        history: await storedPath(id, 'history.json'),
      })),
    ),
    summary,
    tokenizer,
    frozen: embed ? await encoderFiles({ config: embed.inputs.config, weights: embed.inputs.weights }) : null,
  };
}
