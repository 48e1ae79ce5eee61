import { join } from 'node:path';
import { createPredictor, NO_DROPOUT, type SessionOptions, type Weights } from '@threadwise/autograd';
import {
  type EncoderConfig,
  readEncoderConfig,
  readTokens,
  SENTENCES,
  type Task,
  unpackSequences,
  writeVectors,
} from '@threadwise/contracts';
import { BATCH_FIELDS, encode, packBatch, readEncoderWeights } from '@threadwise/models';
import { countTokens, microBatches } from '../micro-batches.ts';
import { createPace } from '../pace.ts';
import { chooseRuntime } from '../runtime.ts';

const TOKEN_BUDGET = 1024;

export interface EmbedInputs {
  config: string;
  weights: string;
  sentences: string;
}

export interface Embedder {
  /** The mean of the last layer over each sequence's tokens, in the order given. */
  vectors: (sequences: readonly Int32Array[], progress?: (done: number) => void) => Promise<Float32Array[]>;
  release: () => Promise<void>;
}

/** Writes vectors.arrow: a frozen encoder's vector for each sentence. */
export const embed: Task<object, EmbedInputs> = async (_, inputs, out, context) => {
  const config = await readEncoderConfig(inputs.config);
  const weights = await readEncoderWeights(inputs.weights, config);
  const sequences = unpackSequences(await readTokens(inputs.sentences, SENTENCES));
  const embedder = await createEmbedder(config, weights, await chooseRuntime(context));
  const vectors = await embedder
    .vectors(sequences, (done) =>
      context.progress({ activity: 'embedding', unit: 'item', done, total: sequences.length }),
    )
    .finally(embedder.release);
  await writeVectors(join(out, 'vectors.arrow'), vectors);
};

export async function createEmbedder(
  config: EncoderConfig,
  weights: Weights,
  options: SessionOptions,
): Promise<Embedder> {
  const width = config.hidden_size;
  const predictor = await createPredictor(
    weights,
    {
      fields: BATCH_FIELDS,
      width,
      forward: (weight, batch) => encode(config, weight, batch, NO_DROPOUT, 'mean'),
    },
    options,
  );
  const pace = createPace(weights);
  return {
    async vectors(sequences, progress) {
      const items = sequences.map((tokens, index) => ({ tokens, index }));
      const vectors = new Array<Float32Array>(items.length);
      let done = 0;
      for (const call of pace.calls(microBatches(items, TOKEN_BUDGET), countTokens)) {
        const { data } = await predictor.run(
          weights,
          call.map((group) => ({ lists: packBatch(group.map(({ tokens }) => tokens)), rows: group.length })),
        );
        const embedded = call.flat();
        embedded.forEach(
          ({ index }, row) => (vectors[index] = data.subarray(row * width, (row + 1) * width)),
        );
        progress?.((done += embedded.length));
      }
      return vectors;
    },
    release: predictor.release,
  };
}
