import { join } from 'node:path';
import { NO_DROPOUT, type Weights } from '@threadwise/autograd';
import {
  type EncoderConfig,
  readEncoderConfig,
  readTokens,
  SENTENCES,
  type Task,
  unpackSequences,
  writeVectors,
} from '@threadwise/contracts';
import { encode, readEncoderWeights } from '@threadwise/models';
import { createForwardPass } from '../forward-pass.ts';
import { chooseRuntime, type Runtime } from '../runtime.ts';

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
  options: Runtime,
): Promise<Embedder> {
  const { rows, release } = await createForwardPass(
    weights,
    config.hidden_size,
    (weight, batch) => encode(config, weight, batch, NO_DROPOUT, 'mean'),
    options,
  );
  return {
    vectors: (sequences, progress) => rows(weights, sequences, ({ done }) => progress?.(done)),
    release,
  };
}
