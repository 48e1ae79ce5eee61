import type { Weights } from '@threadwise/autograd';
import { type EncoderConfig, MARKERS } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { type Adapter, MARKER_ROWS, partsOf } from './adapters.ts';
import { embeddingMatrixIn } from './encoder-family.ts';
import { newMarkerRows } from './encoder-weights.ts';
import { familyOf } from './families.ts';

/** The names of the dense layers that get an adapter. */
export function adaptedLayers(encoder: EncoderConfig, layers: Adapter['layers']): string[] {
  const family = familyOf(encoder);
  return [...family.shapes(encoder).keys()].flatMap((name) =>
    family.adaptable[layers].test(name) ? name.replace(/\.weight$/, '') : [],
  );
}

/** Of all that adapters train in the encoder. */
export function adapterShapes(
  encoder: EncoderConfig,
  { rank, layers }: Pick<Adapter, 'rank' | 'layers'>,
): Map<string, number[]> {
  const shapes = familyOf(encoder).shapes(encoder);
  const adapters = adaptedLayers(encoder, layers).flatMap((layer): [string, number[]][] => {
    const [[down, up], [outputs, inputs]] = [partsOf(layer), shapes.get(`${layer}.weight`)!];
    return [
      [down, [rank, inputs!]],
      [up, [outputs!, rank]],
    ];
  });
  return new Map([[MARKER_ROWS, [MARKERS.length, shapes.get(embeddingMatrixIn(shapes)!)![1]!]], ...adapters]);
}

/** As in PEFT, A is uniform in ±1 / √fan-in and B is 0, so that training starts from the pretrained encoder. */
export function newAdapters(
  encoder: EncoderConfig,
  adapter: Pick<Adapter, 'rank' | 'layers'>,
  seed: number,
): Weights {
  return new Map(
    Array.from(adapterShapes(encoder, adapter), ([name, shape]) => {
      const [height, width] = shape as [number, number];
      if (name === MARKER_ROWS) return [name, { shape, data: newMarkerRows(width, seed) }];
      const random = createRandom(seed, name);
      const draw = () => (name.includes('lora_A') ? (2 * random.uniform() - 1) / Math.sqrt(width) : 0);
      return [name, { shape, data: Float32Array.from({ length: height * width }, draw) }];
    }),
  );
}
