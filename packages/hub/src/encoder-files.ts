import { join } from 'node:path';
import { type EncoderFiles, UserError } from '@threadwise/contracts';

export const FILE_NAMES = {
  config: 'config.json',
  tokenizer: 'tokenizer.json',
  weights: 'model.safetensors',
} as const satisfies EncoderFiles;

export type FileName = (typeof FILE_NAMES)[keyof EncoderFiles];

const REMEDIES: Record<FileName, string> = {
  'config.json':
    'An encoder is a folder or repository as save_pretrained() in Python transformers writes it.',
  'tokenizer.json':
    'Files such as vocab.txt cannot be read. Convert them once in Python transformers, with ' +
    'AutoTokenizer.from_pretrained(name).save_pretrained(folder), save the model there too, and use that folder.',
  'model.safetensors':
    'pytorch_model.bin and sharded weights cannot be read. Convert them once in Python transformers, with ' +
    'AutoModel.from_pretrained(name).save_pretrained(folder), save the tokenizer there too, and use that folder.',
};

export function missingFile(encoder: string, file: FileName): UserError {
  return new UserError(`The encoder ${encoder} has no ${file}. ${REMEDIES[file]}`);
}

export function filesIn(folder: string): EncoderFiles {
  return {
    config: join(folder, FILE_NAMES.config),
    tokenizer: join(folder, FILE_NAMES.tokenizer),
    weights: join(folder, FILE_NAMES.weights),
  };
}
