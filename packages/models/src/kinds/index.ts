export { encoder } from './encoder.ts';
export { fasttext } from './fasttext.ts';
export { logistic } from './logistic.ts';
export { mtl } from './mtl.ts';
export { ngram } from './ngram.ts';
export { structure } from './structure.ts';
