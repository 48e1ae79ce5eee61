export * from './classifier.ts';
export { encoderShapes, WORD_TABLE } from './encoder-weights.ts';
export * from './ngram/index.ts';
export * from './packed-batch.ts';
export * from './safetensors.ts';
export * from './probabilities.ts';
export * from './ngram-file.ts';
export { encode } from './encoder.ts';
