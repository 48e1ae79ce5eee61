import type { Weights } from '@threadwise/autograd';
import { type EncoderFiles, type EncoderModel, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { headShapes, readEncoderWeights } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';

/** An encoder under the three-class head of test/reference/training.py, whose weights come from a formula. */
export async function withFormulaHead(
  files: Omit<EncoderFiles, 'tokenizer'>,
  { output, pooling }: Pick<EncoderModel, 'output' | 'pooling'>,
): Promise<{ model: EncoderModel; weights: Weights }> {
  const encoder = await readEncoderConfig(files.config);
  const head = Array.from(headShapes(encoder.hidden_size, 3), ([name, shape]) => {
    const entry = (_: unknown, i: number) =>
      ((((i * i * 31 + i * 7919 + 13) % 10007) / 10007 - 0.5) * 4) / Math.sqrt(shape.at(-1)!);
    return [
      name,
      { shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, entry) },
    ] as const;
  });
  return {
    model: {
      encoder,
      space: labelSpace(SINGLE_LABEL, 'powerset', ['0', '1', '2']),
      pooling,
      output,
    },
    weights: new Map([...(await readEncoderWeights(files.weights, encoder)), ...head]),
  };
}
