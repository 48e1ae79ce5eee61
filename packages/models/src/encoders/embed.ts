import { NO_DROPOUT, type Value, type WeightLookup } from '@threadwise/autograd';
import { readEncoderConfig } from '@threadwise/tables';
import { openElmoSentences } from '../elmo/sentences.ts';
import { createForwardPass } from '../fine-tuning/forward-pass.ts';
import type { Pretrained } from '../model-kind.ts';
import type { Runtime } from '../runtime.ts';
import { readEncoderWeights } from './encoder-weights.ts';
import { familyOf } from './families.ts';
import type { BatchField } from './packed-batch.ts';

/** A frozen encoder's vector for each sequence: a transformer's mean of its last layer over the tokens, or ELMo's. */
export async function embedSequences(
  files: Pretrained,
  sequences: readonly Int32Array[],
  runtime: Runtime,
): Promise<Float32Array[]> {
  const { rows } = await runtime.keep(files.weights, async () => {
    const config = await readEncoderConfig(files.config);
    if (config.model_type === 'elmo') return openElmoSentences(config, files.weights, runtime);
    const weights = await readEncoderWeights(files.weights, config);
    const forward = (weight: WeightLookup, batch: Record<BatchField, Value>) =>
      familyOf(config).encode(config, { weight, batch, dropout: NO_DROPOUT, pooling: 'mean' });
    return createForwardPass(new Map(), config.hidden_size, forward, runtime, weights);
  });
  return rows(new Map(), sequences, (progress) => runtime.progress({ ...progress, activity: 'embedding' }));
}
