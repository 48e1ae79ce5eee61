export { calibrate, fitCalibration } from './calibration.ts';
export {
  batchLoss,
  initialWeights,
  LABELLED_FIELDS,
  type LabelledField,
  logits,
  randomWeights,
  readClassifierWeights,
} from './classifier.ts';
export { randomEncoder, readEncoderWeights, WORD_TABLE } from './encoder-weights.ts';
export { encode } from './encoder.ts';
export { readFastText, writeFastText } from './fasttext/fasttext-file.ts';
export { type FastTextSettings, fitFastText, predictFastText } from './fasttext/fasttext.ts';
export { headShapes, withBaseRates } from './head.ts';
export { inferenceModel } from './inference-model.ts';
export { readLogistic, writeLogistic } from './linear/logistic-file.ts';
export type { LogisticSettings } from './linear/logistic-regression.ts';
export { fitLogistic, predictLogistic } from './linear/logistic.ts';
export { nistTokens } from './linear/nist-tokens.ts';
export { type Alphas, type Head, itemLoss, targetsOf } from './losses.ts';
export { createMtl } from './mtl/mtl.ts';
export { readMtlWeights } from './mtl/net.ts';
export { readNgram, writeNgram } from './ngram-file.ts';
export { fitNgram, predictNgram } from './ngram/ngram.ts';
export { BATCH_FIELDS, type BatchField, packBatch } from './packed-batch.ts';
export { paddedModel } from './padded-model.ts';
export { probabilities } from './probabilities.ts';
export { readSafetensors, type StoredTensor, writeSafetensors } from './safetensors.ts';
export type { Training } from './training-shares.ts';
