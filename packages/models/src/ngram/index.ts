export { fitNgram, type NgramModel, predictNgram } from './ngram.ts';
