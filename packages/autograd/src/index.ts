export { adamwStep, stepSizeAt } from './adamw.ts';
export {
  cast,
  div,
  equal,
  greater,
  min,
  mod,
  oneHot,
  range,
  reduce,
  slice,
  sub,
  toFloat,
  max,
  filled,
} from './arithmetic.ts';
export { attention, attentionGrid } from './attention.ts';
export { findCudaSetup, lacksOf, providerFolder, type Lack, type CudaSetup, describeLack } from './cuda.ts';
export { chooseDevice, settleDevice, usableDevices, whyNot } from './device.ts';
export { isOutOfMemory } from './device-memory.ts';
export { type Dropout, KEY_LIMIT, NO_DROPOUT, seededDropout } from './dropout.ts';
export { gradients } from './gradients.ts';
export { integerProducts } from './integer-products.ts';
export { loop } from './loop.ts';
export { toOnnxModel } from './onnx-model.ts';
export {
  adaptedLinear,
  add,
  exp,
  gelu,
  layerNorm,
  linear,
  logSoftmax,
  lookUpRows,
  matmul,
  mul,
  placeRows,
  relu,
  reshape,
  rowSums,
  sigmoid,
  softmax,
  softplus,
  sum,
  swapAxes,
  takeRows,
  tanh,
  narrow,
  transpose,
  swapHalves,
} from './ops.ts';
export { precisionCaveat } from './precision.ts';
export { createPredictor } from './predictor.ts';
export { providerOf } from './providers.ts';
export { type Lists, listTensor, offsetsOf, ragged } from './ragged.ts';
export { standardOperators } from './rewrites.ts';
export { openSession, type SessionOptions } from './session.ts';
export { product, showShape, difference } from './shapes.ts';
export { createTrainer, type StepRecord, type TrainerState, untrained } from './trainer.ts';
export {
  type AnyTensor,
  apply,
  constant,
  frozen,
  input,
  integers,
  listInput,
  type Tensor,
  type Value,
  type Dim,
} from './value.ts';
export { lookUpWeights, weightInputs, type WeightLookup, type Weights, withFrozen } from './weights.ts';
