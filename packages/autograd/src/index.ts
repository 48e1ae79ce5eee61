export { adamwStep, stepSizeAt } from './adamw.ts';
export { cast, div, equal, mod, range, reduce, slice, sub } from './arithmetic.ts';
export { attention, attentionGrid } from './attention.ts';
export { findCudaSetup } from './cuda.ts';
export * from './device.ts';
export * from './dropout.ts';
export * from './gradients.ts';
export * from './loop.ts';
export { toOnnxModel } from './onnx-model.ts';
export * from './ops.ts';
export * from './predictor.ts';
export { type Lists, listTensor, offsetsOf, ragged } from './ragged.ts';
export { standardOperators } from './rewrites.ts';
export * from './session.ts';
export { product, showShape } from './shapes.ts';
export * from './trainer.ts';
export {
  type AnyTensor,
  apply,
  constant,
  input,
  integers,
  listInput,
  type Tensor,
  type Value,
} from './value.ts';
export * from './weights.ts';
