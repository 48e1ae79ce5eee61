/** The forms in which encoders are published. Each part is turned into its usual form once, and the rest of threadwise knows only that. */
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type EncoderFiles, UserError } from '@threadwise/contracts';
import { listSafetensors, type RawTensor, writeRawTensors } from '@threadwise/tables';
import * as z from 'zod';
import { convertHdf5, elmoConfig, elmoFilesIn, elmoTokenizer } from './forms/elmo.ts';
import { listTorchFile } from './forms/torch-file.ts';
import { TOKENIZER_SETTINGS, tokenizerFrom } from './forms/vocabularies.ts';

export const FILE_NAMES = {
  config: 'config.json',
  tokenizer: 'tokenizer.json',
  weights: 'model.safetensors',
} as const satisfies EncoderFiles;

export type Part = keyof EncoderFiles;

export interface Form {
  files: string[];
  /** Read too, if they are there. */
  optional?: string[];
  /** Its one file names the others. */
  isIndex?: true;
  /** Absent for the usual form. `files` are all that the form needs, as `filesOf` gives them. */
  convert?: (folder: string, files: string[], target: string) => Promise<void>;
}

const asJson =
  (make: (folder: string, files: string[]) => object | Promise<object>): Form['convert'] =>
  async (folder, files, target) =>
    writeFile(target, JSON.stringify(await make(folder, files)));

const vocabulary = (file: Parameters<typeof tokenizerFrom>[1], ...others: string[]): Form => ({
  files: [file, ...others],
  optional: [...TOKENIZER_SETTINGS, FILE_NAMES.config],
  convert: asJson((folder) => tokenizerFrom(folder, file)),
});

/** In the order of transformers' own file, so that the same tensors give the same bytes. */
const joining =
  (list: (path: string) => Promise<RawTensor[]>): Form['convert'] =>
  async (folder, files, target) => {
    const shards = files.filter((name) => !name.endsWith('.index.json'));
    const tensors = (await Promise.all(shards.map((name) => list(join(folder, name))))).flat();
    await writeRawTensors(
      target,
      tensors.sort((a, b) => (a.name < b.name ? -1 : 1)),
    );
  };

/** The first that is there is used. */
export const FORMS: Record<Part, Form[]> = {
  config: [{ files: [FILE_NAMES.config] }],
  tokenizer: [
    { files: [FILE_NAMES.tokenizer] },
    vocabulary('vocab.json', 'merges.txt'),
    vocabulary('vocab.txt'),
    vocabulary('spm.model'),
  ],
  weights: [
    { files: [FILE_NAMES.weights] },
    { files: ['model.safetensors.index.json'], isIndex: true, convert: joining(listSafetensors) },
    { files: ['pytorch_model.bin'], convert: joining(listTorchFile) },
    { files: ['pytorch_model.bin.index.json'], isIndex: true, convert: joining(listTorchFile) },
  ],
};

/** Those of an ELMo's folder, or else the usual ones. */
export function formsIn(folder: string): Record<Part, Form[]> {
  const elmo = elmoFilesIn(folder);
  if (!elmo) return FORMS;
  return {
    config: [{ files: [elmo.options], convert: asJson(() => elmoConfig(join(folder, elmo.options))) }],
    tokenizer: [{ files: [], convert: asJson(elmoTokenizer) }],
    weights: [
      { files: [elmo.weights], convert: (_, __, target) => convertHdf5(join(folder, elmo.weights), target) },
    ],
  };
}

const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) });

/** With the shards that its index names, once that is in the folder. */
export function filesOf({ files, isIndex }: Form, folder: string): string[] {
  if (!isIndex || !existsSync(join(folder, files[0]!))) return files;
  const index = join(folder, files[0]!);
  try {
    return [
      ...files,
      ...new Set(Object.values(indexSchema.parse(JSON.parse(readFileSync(index, 'utf8'))).weight_map)),
    ];
  } catch {
    throw new UserError(
      `${index} does not list files of its own folder under weight_map. Download or save it again.`,
    );
  }
}

const REMEDIES: Record<Part, string> = {
  config: 'An encoder is a folder or repository as save_pretrained() in Python transformers writes it.',
  tokenizer:
    'Nor has it vocab.txt, vocab.json with merges.txt, or spm.model. After "pip install transformers sentencepiece protobuf", ' +
    'write it with AutoTokenizer.from_pretrained(name).save_pretrained(folder), put config.json and the weights there too, and use that folder.',
  weights:
    'Nor has it pytorch_model.bin, or shards of either. Weights for TensorFlow or Flax need transformers 4: convert them with ' +
    'AutoModel.from_pretrained(name, from_tf=True).save_pretrained(folder), or from_flax, save the tokenizer there too, and use that folder.',
};

export function missingPart(encoder: string, part: Part): UserError {
  return new UserError(`The encoder ${encoder} has no ${FILE_NAMES[part]}. ${REMEDIES[part]}`);
}

export function missingFile(encoder: string, name: string): UserError {
  return new UserError(`The encoder ${encoder} lacks ${name}. Download or copy all of its files.`);
}
