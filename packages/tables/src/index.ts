export { readEncoderConfig } from './encoder-config.ts';
export { checkFormat, formatTag } from './format-tags.ts';
export { readJson, writeJson } from './json-artifact.ts';
export {
  appendRows,
  bytesAt,
  countRows,
  createPacker,
  decodeText,
  lengthAt,
  packedTexts,
  packTexts,
  selectTexts,
  textAt,
  type Texts,
  type Undecoded,
} from './packed.ts';
export { type Columns, readColumns } from './parquet-columns.ts';
export { readIds, readParquet, writeParquet } from './parquet-table.ts';
export { listSafetensors, notWhole, writeRawTensors, type RawTensor, readRange } from './safetensors-file.ts';
export {
  codePoints,
  packedSequences,
  packSequences,
  readPackedTokens,
  readSequences,
  readTokens,
  type Sequences,
  unpackSequences,
  writeTokens,
} from './token-table.ts';
export { readVectors, writeVectors } from './vectors.ts';
