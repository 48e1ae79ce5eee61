import { showShape, type Tensor, type Weights } from '@threadwise/autograd';
import { type EncoderConfig, MARKERS, UserError } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { readSafetensors } from '../safetensors.ts';
import { embeddingMatrixIn } from './encoder-family.ts';
import { familyOf } from './families.ts';

/** The standard deviation with which BERT and RoBERTa start a new embedding row. */
const NEW_ROW_DEVIATION = 0.02;

/** Reads a pretrained encoder, checking every name and shape. Its pooler and task heads are left unread. */
export function readEncoderWeights(path: string, config: EncoderConfig): Promise<Weights> {
  return readWeights(path, familyOf(config).shapes(config), ownName);
}

/** Checkpoints with a task head add a prefix, and the first BERT ones use TensorFlow's names for layer norm. */
function ownName(stored: string): string {
  return stored
    .replace(/^(roberta|bert|electra|distilbert|mpnet|deberta|model)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

/** The weights named in `shapes`, in that order. */
export async function readWeights(
  path: string,
  shapes: ReadonlyMap<string, number[]>,
  rename = (stored: string) => stored,
): Promise<Weights> {
  const stored = await readSafetensors(path, (name) => (shapes.has(rename(name)) ? rename(name) : undefined));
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
    Array.from(familyOf(config).shapes(config), ([name, shape]) => {
      const draw = () => (shape.length > 1 ? 0.05 * random.normal() : Number(name.endsWith('.weight')));
      return [name, { shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw) }];
    }),
  );
}

export function newMarkerRows(width: number, seed: number): Float32Array {
  const random = createRandom(seed, 'markers');
  return Float32Array.from({ length: MARKERS.length * width }, () => NEW_ROW_DEVIATION * random.normal());
}

/** Adds an embedding row for each marker. */
export function withMarkerRows(weights: Weights, seed: number): Weights {
  const name = embeddingMatrixIn(weights)!;
  const table = weights.get(name)!;
  const [height, width] = table.shape as [number, number];
  const data = new Float32Array((height + MARKERS.length) * width);
  data.set(table.data);
  data.set(newMarkerRows(width, seed), table.data.length);
  return new Map(weights).set(name, { data, shape: [height + MARKERS.length, width] });
}
