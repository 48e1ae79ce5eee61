import { showShape, type Tensor, type Weights } from '@threadwise/autograd';
import { type EncoderConfig, MARKERS, UserError } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { readSafetensors } from './safetensors.ts';

export const WORD_TABLE = 'embeddings.word_embeddings.weight';

/** The standard deviation with which BERT and RoBERTa start a new embedding row. */
const NEW_ROW_DEVIATION = 0.02;

/** Every weight that the encoder reads, under the names of transformers' BertModel and RobertaModel. */
export function encoderShapes(config: EncoderConfig): Map<string, number[]> {
  const { hidden_size: hidden, intermediate_size: inner } = config;
  const shapes = new Map([
    [WORD_TABLE, [config.vocab_size, hidden]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, hidden]],
    ['embeddings.token_type_embeddings.weight', [config.type_vocab_size, hidden]],
  ]);
  const withBias = (name: string, ...shape: number[]) =>
    shapes.set(`${name}.weight`, shape).set(`${name}.bias`, [shape[0]!]);

  withBias('embeddings.LayerNorm', hidden);
  for (let i = 0; i < config.num_hidden_layers; i++) {
    const layer = `encoder.layer.${i}`;
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense']) {
      withBias(`${layer}.attention.${part}`, hidden, hidden);
    }
    withBias(`${layer}.attention.output.LayerNorm`, hidden);
    withBias(`${layer}.intermediate.dense`, inner, hidden);
    withBias(`${layer}.output.dense`, hidden, inner);
    withBias(`${layer}.output.LayerNorm`, hidden);
  }
  return shapes;
}

/** Reads a pretrained encoder, checking every name and shape. Its pooler and task heads are left unread. */
export function readEncoderWeights(path: string, config: EncoderConfig): Promise<Weights> {
  return readWeights(path, encoderShapes(config));
}

/** The weights named in `shapes`, in that order. */
export async function readWeights(path: string, shapes: ReadonlyMap<string, number[]>): Promise<Weights> {
  const stored = await readSafetensors(path, (storedName) => {
    // Checkpoints with a task head add a prefix, and the first BERT ones use TensorFlow's names for layer norm.
    const name = storedName
      .replace(/^(roberta|bert)\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias');
    return shapes.has(name) ? name : undefined;
  });
  return new Map(
    Array.from(shapes, ([name, shape]) => {
      const found = stored.get(name);
      if (found?.data instanceof Float32Array && showShape(found.shape) === showShape(shape)) {
        return [name, found as Tensor];
      }
      throw new UserError(
        `${path} does not fit its config.json: ${name} should be floats of shape ${showShape(shape)}, and is ` +
          `${found ? `of shape ${showShape(found.shape)}` : 'missing'}. Take both files from the same model.`,
      );
    }),
  );
}

/** An encoder that has learnt nothing. */
export function randomEncoder(config: EncoderConfig, seed: number): Weights {
  const random = createRandom(seed, 'tiny encoder');
  return new Map(
    Array.from(encoderShapes(config), ([name, shape]) => {
      const draw = () =>
        shape.length === 2 ? 0.05 * random.normal() : Number(name.endsWith('LayerNorm.weight'));
      return [name, { shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw) }];
    }),
  );
}

/** Adds an embedding row for each marker. */
export function withMarkerRows(weights: Weights, seed: number): Weights {
  const table = weights.get(WORD_TABLE)!;
  const [height, width] = table.shape as [number, number];
  const data = new Float32Array((height + MARKERS.length) * width);
  data.set(table.data);
  const random = createRandom(seed, 'markers');
  for (let i = table.data.length; i < data.length; i++) data[i] = NEW_ROW_DEVIATION * random.normal();
  return new Map(weights).set(WORD_TABLE, { data, shape: [height + MARKERS.length, width] });
}
