import { statSync } from 'node:fs';
import { type Device, INPUT_STATISTICS, type TrainSettings } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import {
  fineTunes,
  type Graph,
  type InputsOf,
  isHeavy,
  modelOf,
  output,
  parseOutput,
  type SettingsOf,
  TASK_KINDS,
  type TaskNode,
} from '@threadwise/pipeline';
import type { TaskRecord } from '@threadwise/store';
import { readEncoderConfig, readJson, readSequences } from '@threadwise/tables';
import { dearestFit } from '../machine/dearest-fit.ts';
import { fileOf, type Outcomes, readSummary } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { measureRate } from './rate.ts';
import type { Finding, LastRun, Survey } from './survey.ts';
import { predictionWork, trainingWork, type Work } from './tokens.ts';

/** Null where nothing measured tells. */
export interface Estimate {
  /** That an encoder reads. */
  tokens: number;
  seconds: number | null;
  /** Added to the store. */
  bytes: number | null;
}

export interface Rate {
  encoder: string;
  /** Such as "every weight in fp32" or "adapters in int8". */
  method: string;
  tokensPerSecond: number;
  /** The number of earlier runs whose median it is; 0 for a measurement made for this plan. */
  runs: number;
}

interface Setting {
  run: Run;
  /** Where a rate may be measured, if it may be. */
  ahead: Run | undefined;
  last: LastRun;
}

/** For each task that is neither cached nor a repeat, by its id. */
export async function estimate(
  { run, ahead, last }: Setting,
  { findings, outcomes }: Survey,
): Promise<{ estimates: Map<string, Estimate>; rates: Rate[] }> {
  const records = [...findings, ...last.values()].flatMap(({ record }) => record ?? []);
  const rates = new Map<string, Rate | undefined>();

  /** `training` fits a model. The rate is taken to follow from its encoder's shape and its method alone. */
  async function rateOf(training: TaskNode): Promise<number | undefined> {
    const { config } = pretrainedOf(training);
    const method = methodOf(training);
    const source = parseOutput(config).id;
    const id = `${source} ${method}`;
    if (!rates.has(id)) {
      const earlier = recordedRates(
        records.filter(({ ingredients }) => methodOf(ingredients) === method),
        run.pipeline.device,
        fileOf(outcomes, config).digest,
      );
      const tokensPerSecond =
        median(earlier) ?? (ahead && (await measureRate(run, ahead, training, outcomes)));
      const encoder = outcomes.get(source)!.encoder!.name;
      rates.set(id, tokensPerSecond ? { encoder, method, tokensPerSecond, runs: earlier.length } : undefined);
    }
    return rates.get(id)?.tokensPerSecond;
  }

  async function estimateOne({ node, record }: Finding): Promise<Estimate> {
    const like =
      record ??
      last.get(node.id)?.record ??
      records.find(
        ({ ingredients }) => ingredients.kind === node.kind && modelOf(ingredients) === modelOf(node),
      );
    const bytes = like ? sum(like.outputs, ({ bytes }) => bytes) : null;
    if (node.rendered === undefined) {
      const seconds = like?.facts.wallSeconds;
      const tokens = isHeavy(node) ? await embeddedTokens(node, outcomes) : 0;
      return { tokens, seconds: typeof seconds === 'number' ? seconds : null, bytes };
    }
    const training = dearestFit(run.graph, node)!;
    const { tokens, cost } = await workOf(node, training, outcomes, run.graph);
    const rate = await rateOf(training);

    return {
      tokens,
      seconds: rate ? cost / rate : null,
      bytes: TASK_KINDS[node.kind].outputs?.['model.safetensors']
        ? await storedBytes(training, outcomes)
        : bytes,
    };
  }

  const estimates = new Map<string, Estimate>();
  for (const finding of findings)
    if (finding.state !== 'cached' && !finding.isRepeat)
      estimates.set(finding.node.id, await estimateOne(finding));
  return { estimates, rates: [...rates.values()].flatMap((rate) => rate ?? []) };
}

/** A task whose settings a search will choose is counted with those of a grid point. */
async function workOf(node: TaskNode, training: TaskNode, outcomes: Outcomes, graph: Graph): Promise<Work> {
  const { path } = fileOf(outcomes, output(node.rendered!, 'statistics.json'));
  const statistics = await readJson(path, INPUT_STATISTICS);
  const settings = training.settings as { train: TrainSettings };
  if (!fineTunes(node)) return predictionWork(statistics, settings.train);
  return trainingWork(
    settings,
    statistics,
    await readSummary(outcomes, node.subset),
    pooledShare(node, graph),
  );
}

/** Of training and validation together, for a fit of cross-validation. Its input is rendered for them all. */
function pooledShare({ kind, inputs }: TaskNode, { nodes }: Graph): number | undefined {
  if (kind !== 'fold' && kind !== 'refit') return undefined;
  const pool = parseOutput((inputs as InputsOf<typeof kind>).folds).id;
  const { folds, trainShare } = (nodes.find(({ id }) => id === pool) as TaskNode)
    .settings as SettingsOf<'pool'>;
  return kind === 'fold' ? trainShare * (1 - 1 / folds) : trainShare;
}

function methodOf({ settings }: { settings: unknown }): string {
  const { adapterRank, precision } = (settings as { train?: Partial<TrainSettings> }).train ?? {};
  return `${adapterRank ? 'adapters' : 'every weight'} in ${String(precision)}`;
}

/** With adapters: theirs, and about the head's. */
async function storedBytes(training: TaskNode, outcomes: Outcomes): Promise<number> {
  const { config, weights } = pretrainedOf(training);
  const {
    adapterRank,
    adapterLayers = 'all',
    headForm,
  } = (training.settings as { train: TrainSettings }).train;
  if (!adapterRank) return statSync(fileOf(outcomes, weights).path).size;
  const {
    hidden_size: H,
    intermediate_size: I,
    num_hidden_layers: layers,
  } = await readEncoderConfig(fileOf(outcomes, config).path);
  const width = { all: 10 * H + 2 * I, attention: 8 * H, 'query-value': 4 * H }[adapterLayers];
  return 4 * (layers * adapterRank * width + (headForm === 'mlp' ? 200 * H + 62_000 : 8 * H));
}

function pretrainedOf({ inputs }: TaskNode) {
  return (inputs as InputsOf<'train'>).pretrained!;
}

async function embeddedTokens({ inputs }: TaskNode, outcomes: Outcomes): Promise<number> {
  const { path } = fileOf(outcomes, (inputs as InputsOf<'embed'>).tokens);
  return sum(await readSequences(path), ({ length }) => length);
}

/**
 * Of runs on the kind of device that is set: a task sees only its own GPU, and so records no number. Those that
 * came from a remote ran on somebody else's machine.
 */
export function recordedRates(records: TaskRecord[], wanted: Device | 'auto', config: string): number[] {
  const kind = wanted.split(':')[0]!;
  const once = new Map(records.map((record) => [JSON.stringify(record.ingredients), record]));
  return [...once.values()].flatMap(({ ingredients, facts: { tokensPerSecond, from, device } }) =>
    typeof tokensPerSecond === 'number' &&
    (ingredients.inputs as Partial<InputsOf<'train'>>).pretrained?.config === config &&
    from === undefined &&
    (kind === 'auto' || String(device).startsWith(kind))
      ? [tokensPerSecond]
      : [],
  );
}

function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
