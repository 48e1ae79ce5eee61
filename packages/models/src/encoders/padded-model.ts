import {
  apply,
  cast,
  constant,
  div,
  equal,
  frozen,
  input,
  integerProducts,
  integers,
  lookUpWeights,
  mod,
  mul,
  product,
  range,
  reduce,
  reshape,
  slice,
  standardOperators,
  sub,
  toOnnxModel,
  type Value,
  type Weights,
} from '@threadwise/autograd';
import type { EncoderModel } from '@threadwise/contracts';
import { MARKER_ROWS } from './adapters.ts';
import { logits } from './classifier.ts';
import { isOfHead } from './head.ts';
import { MASKED } from './packed-batch.ts';

/**
 * An ONNX file for other programs, of standard operators and with its weights inside. It takes `input_ids` and `attention_mask`, both
 * int64 of shape [batch, length] and padded on the right, and gives `probabilities`: what `finish` makes of the
 * logits. Padding goes through the encoder like any token, and nothing attends to it.
 */
export function paddedModel(
  model: EncoderModel,
  weights: Weights,
  finish: (logits: Value) => Value,
): Uint8Array {
  const [ids, mask] = [input('int64', []), input('int64', [])];
  const shape = apply('Shape', [ids], { dtype: 'int64', shape: [2] });
  const [B, L] = [slice(shape, 0, 0, 1), slice(shape, 0, 1, 1)];
  ids.shape = mask.shape = [B, L];

  const T = product(B, L);
  const tokens = range(T);
  const batch = {
    words: reshape(ids, [T]),
    word: tokens,
    sequence: div(tokens, L),
    position: mod(tokens, L),
    first: mul(range(B), L),
    key: range(B),
    positions: range(L),
    padding: maskedUnless(mask),
    target: tokens,
    targetPadding: maskedUnless(inTarget(ids, mask)),
  };
  const output = finish(
    logits(
      model,
      lookUpWeights(
        weights.keys(),
        Array.from(weights, ([name, tensor]) =>
          (isOfHead(name) || name.includes('.lora_') || name === MARKER_ROWS ? constant : frozen)(tensor),
        ),
      ),
      batch,
    ),
  );
  const names = new Map([
    [ids, 'input_ids'],
    [mask, 'attention_mask'],
    [output, 'probabilities'],
  ]);
  return toOnnxModel([ids, mask], [output], {
    rewrites: [
      standardOperators,
      ...(model.adapter?.precision === 'int8' ? [integerProducts({ standard: true })] : []),
    ],
    names,
  }).bytes;
}

function maskedUnless(kept: Value): Value {
  return mul(sub(cast(kept, 'float32'), 1), -MASKED);
}

/** [B, L]: 1 at the target claim, whose tokens have only the sequence's end, and no separator, still to come. */
function inTarget(ids: Value, mask: Value): Value {
  const last = sub(reduce('Sum', mask), 1);
  const end = apply('GatherElements', [ids, last], last, { axis: 1 });
  const ends = mul(cast(equal(ids, end), 'int64'), mask);
  return equal(apply('CumSum', [ends, integers([1], [])], ends, { reverse: 1 }), 1);
}
