export { readFastText, writeFastText } from './fasttext-file.ts';
export { type FastTextModel, type FastTextSettings, fitFastText, predictFastText } from './fasttext.ts';
