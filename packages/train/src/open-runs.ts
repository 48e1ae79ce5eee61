import type { SessionOptions } from '@threadwise/autograd';
import {
  type Device,
  ENCODER_MODEL,
  inTurn,
  isUserError,
  meanRow,
  type ModelKind,
  MTL_MODEL,
  NGRAM_MODEL,
  readEncoderConfig,
  readJson,
  SILENT,
  UserError,
} from '@threadwise/contracts';
import {
  createMtl,
  predictFastText,
  predictLogistic,
  predictNgram,
  probabilities,
  readClassifierWeights,
  readEncoderWeights,
  readFastText,
  readLogistic,
  readMtlWeights,
  readNgram,
} from '@threadwise/models';
import { createEmbedder } from './cross-validation/embed.ts';
import { chooseRuntime } from './runtime.ts';
import { createScorer } from './scorer.ts';

interface RunFiles {
  /** model.json */
  model: string;
  /** model.safetensors */
  weights: string;
}

/** One or more runs of one system. */
export interface SavedRuns {
  runs: RunFiles[];
  /** The files of the encoder under an MTL net. */
  frozen: { config: string; weights: string } | null;
}

/** How an encoder is run. A model that has none ignores them. */
export interface RuntimeOptions {
  /** "auto", the default, takes a GPU if one works. */
  device?: Device | 'auto';
  /** All cores by default. */
  threads?: number;
  /** Multiplies matrices in 8-bit integers, on the CPU. It is faster, and changes the probabilities a little. */
  int8?: boolean;
  /** Hears which device "auto" chose and why, and of running out of memory. */
  log?: (line: string) => void;
}

export interface Queries {
  /** Tokens, or code points for a model that has no encoder. */
  sequences: readonly Int32Array[];
  /** For an MTL net that was trained on vectors made elsewhere: one for each sequence. */
  vectors?: readonly Float32Array[];
}

/** `progress` is told the share that is done, from above 0 to 1. */
type Score<Result> = (queries: Queries, progress: (share: number) => void) => Result;

export interface OpenRuns {
  /** Each sequence's probability in each column, as a mean over the runs. Not calibrated. */
  probabilities: Score<Promise<number[][]>>;
  release: () => Promise<void>;
}

/** `score` gives [run][sequence][column]. */
type Kind = (
  saved: SavedRuns,
  options: RuntimeOptions,
) => Promise<{ score: Score<Promise<number[][][]>>; release: () => Promise<void> }>;

const KINDS: Record<ModelKind, Kind> = {
  async encoder({ runs }, options) {
    const model = await readJson(runs[0]!.model, ENCODER_MODEL);
    const weights = await inTurn(runs, (run) => readClassifierWeights(model, run.weights));
    const { logits, release } = await createScorer(model, weights[0]!, await sessionOptions(options));
    return {
      score: ({ sequences }, progress) =>
        inTurn(weights, async (own, i) => {
          const rows = await logits(own, sequences, ({ done, total }) =>
            progress((i + done / total) / runs.length),
          );
          return rows.map((row) => probabilities(model.space, row));
        }),
      release,
    };
  },

  ngram: ofCharacters(
    async ({ model, weights }) => readNgram(weights, (await readJson(model, NGRAM_MODEL)).space),
    predictNgram,
  ),
  logistic: ofCharacters(readLogistic, predictLogistic),
  fasttext: ofCharacters(readFastText, predictFastText),

  async mtl({ runs, frozen }, options) {
    const { space, width } = await readJson(runs[0]!.model, MTL_MODEL);
    const nets = await inTurn(runs, (run) => readMtlWeights(run.weights, space, width));
    const embedder = frozen && (await openEmbedder(frozen, options));
    const mtl = createMtl({ device: 'cpu', threads: 1 });
    return {
      async score({ sequences, vectors: given }, progress) {
        const vectors =
          given ?? (await embedder!.vectors(sequences, (done) => progress(done / sequences.length)));
        if (vectors[0]!.length !== width) {
          throw new UserError(
            `The vectors have ${vectors[0]!.length} numbers, and the model was trained on vectors of ${width}. ` +
              'Make them as those were made.',
          );
        }
        return inTurn(nets, (net) => mtl.predict(space, net, vectors));
      },
      release: () => mtl.release().then(embedder?.release),
    };
  },
};

export async function openRuns(
  kind: ModelKind,
  saved: SavedRuns,
  options: RuntimeOptions,
): Promise<OpenRuns> {
  const { score, release } = await KINDS[kind](saved, options);
  return {
    async probabilities(queries, progress) {
      const runs = await score(queries, progress);
      return queries.sequences.map((_, i) => meanRow(runs.map((rows) => rows[i]!)));
    },
    release,
  };
}

async function sessionOptions({
  device = 'auto',
  threads,
  int8,
  log = SILENT.log,
}: RuntimeOptions): Promise<SessionOptions> {
  if (!int8) return chooseRuntime({ ...SILENT, device, threads, log });
  if (device.startsWith('cuda'))
    throw new UserError('int8 runs on the CPU only. Leave out int8, or the device.');
  return { ...(await chooseRuntime({ ...SILENT, threads })), precision: 'int8' };
}

async function openEmbedder(files: { config: string; weights: string }, options: RuntimeOptions) {
  const config = await readEncoderConfig(files.config);
  return createEmbedder(
    config,
    await readEncoderWeights(files.weights, config),
    await sessionOptions(options),
  );
}

function ofCharacters<Model>(
  read: (files: RunFiles) => Promise<Model>,
  predict: (model: Model, texts: readonly Int32Array[]) => number[][],
): Kind {
  return async ({ runs }) => {
    const models = await inTurn(runs, (run) =>
      read(run).catch((cause: unknown) => {
        if (isUserError(cause)) throw cause;
        throw new UserError(`${run.weights} does not fit ${run.model}. Take both from one model.`, { cause });
      }),
    );
    return {
      score({ sequences }, progress) {
        progress(1);
        return Promise.resolve(models.map((model) => predict(model, sequences)));
      },
      release: () => Promise.resolve(),
    };
  };
}
