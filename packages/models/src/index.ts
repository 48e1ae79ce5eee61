export { combinationFiles, combine, fitCombination, type Judged } from './combination.ts';
export { openElmo, wordsOf } from './elmo/sentences.ts';
export type { Adapter } from './encoders/adapters.ts';
export {
  batchLoss,
  initialAdapters,
  initialWeights,
  LABELLED_FIELDS,
  randomWeights,
  readClassifierWeights,
} from './encoders/classifier.ts';
export { embedSequences } from './encoders/embed.ts';
export { randomEncoder, readEncoderWeights } from './encoders/encoder-weights.ts';
export { familyOf } from './encoders/families.ts';
export { divideFrozen } from './encoders/frozen-weights.ts';
export { headShapes, isOfHead } from './encoders/head.ts';
export { inferenceModel } from './encoders/inference-model.ts';
export { packBatch } from './encoders/packed-batch.ts';
export { paddedModel } from './encoders/padded-model.ts';
export { peftName, writePeft } from './encoders/peft.ts';
export { createLearner } from './fine-tuning/learner.ts';
export { countTokens } from './fine-tuning/micro-batches.ts';
export { createPace } from './fine-tuning/pace.ts';
export { takeSampleSteps, timeSampleSteps } from './fine-tuning/sample-steps.ts';
export { createScorer } from './fine-tuning/scorer.ts';
export { budgetFor } from './fine-tuning/token-budget.ts';
export { kindNamed } from './kind-of.ts';
export type { FastTextSettings } from './kinds/fasttext.ts';
export { nistTokens } from './linear/nist-tokens.ts';
export { itemLoss, targetsOf } from './losses.ts';
export type { Examples, FittedModel, Lesson, ModelFiles, ModelKind, Pretrained, Row } from './model-kind.ts';
export { openRuntime, type Runtime, withRuntime } from './runtime.ts';
export { readSafetensors, writeSafetensors } from './safetensors.ts';
