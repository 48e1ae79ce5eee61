import type { AttentionTrace } from './attention.ts';
import type { Value } from './value.ts';

export interface MatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  scale?: number;
}

/** Each differentiable operation: its float inputs, and what else its gradient rule needs. */
export interface Primitives {
  add: { inputs: [Value, Value] };
  mul: { inputs: [Value, Value] };
  sum: { inputs: [Value] };
  reshape: { inputs: [Value] };
  swapAxes: { inputs: [Value] };
  linear: { inputs: [x: Value, weight: Value, bias: Value] };
  matmul: { inputs: [Value, Value]; options: MatmulOptions };
  takeRows: { inputs: [Value]; rows: Value };
  placeRows: { inputs: [Value]; rows: Value };
  lookUpRows: { inputs: [Value]; rows: Value };
  layerNorm: { inputs: [x: Value, gain: Value, bias: Value]; mean: Value; inverseDeviation: Value };
  attention: { inputs: [q: Value, k: Value, v: Value] } & AttentionTrace;
  gelu: { inputs: [Value]; scaled: Value; cdf: Value };
  relu: { inputs: [Value] };
  tanh: { inputs: [Value] };
  exp: { inputs: [Value] };
  sigmoid: { inputs: [Value] };
  softplus: { inputs: [Value] };
  softmax: { inputs: [Value] };
  logSoftmax: { inputs: [Value] };
}

export type Primitive<Name extends keyof Primitives = keyof Primitives> = {
  [N in Name]: { name: N } & Primitives[N];
}[Name];
