import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type EncoderConfig, MARKERS } from '@threadwise/contracts';
import { writeSafetensors } from '../safetensors.ts';
import { adaptedLayers } from './adapter-weights.ts';
import { MARKER_ROWS } from './adapters.ts';
import type { FineTuned } from './classifier.ts';
import { embeddingMatrixIn } from './encoder-family.ts';
import { familyOf } from './families.ts';
import { isOfHead } from './head.ts';

function embeddingsModule(encoder: EncoderConfig): string {
  return embeddingMatrixIn(familyOf(encoder).shapes(encoder))!.replace(/\.weight$/, '');
}

export function peftName(encoder: EncoderConfig, name: string): string {
  return `base_model.model.${name === MARKER_ROWS ? `${embeddingsModule(encoder)}.token_adapter.trainable_tokens_delta` : name}`;
}

/**
 * Writes a model's adapters as PEFT saves them, for the encoder with a row added to its embedding matrix for each
 * marker. The head is not PEFT's, and stays in model.safetensors.
 */
export async function writePeft({ encoder, adapter, weights }: FineTuned, folder: string): Promise<void> {
  const config = {
    peft_type: 'LORA',
    r: adapter!.rank,
    lora_alpha: adapter!.rank,
    target_modules: adaptedLayers(encoder, adapter!.layers),
    trainable_token_indices: { [embeddingsModule(encoder)]: MARKERS.map((_, i) => encoder.vocab_size + i) },
    inference_mode: true,
  };

  const tensors = [...weights].flatMap(([name, tensor]) =>
    isOfHead(name) ? [] : [[peftName(encoder, name), tensor] as const],
  );
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'adapter_config.json'), `${JSON.stringify(config, null, 2)}\n`);
  await writeSafetensors(join(folder, 'adapter_model.safetensors'), new Map(tensors));
}
