/** AllenNLP's ELMo, as the three files of any other encoder. */
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { elmoOptionsSchema, UserError } from '@threadwise/contracts';
import { type RawTensor, writeRawTensors } from '@threadwise/tables';
import { addedToken } from './vocabularies.ts';

/** Its downloads are called elmo_2x4096_512_2048cnn_2xhighway_options.json and the like. */
export function elmoFilesIn(folder: string): { options: string; weights: string } | undefined {
  const names = readdirSync(folder);
  const [options, weights] = ['options.json', 'weights.hdf5'].map((end) =>
    names.filter((name) => name.endsWith(end)),
  );
  if (names.includes('config.json') || options!.length + weights!.length === 0) return undefined;
  if (options!.length !== 1 || weights!.length !== 1)
    throw new UserError(
      `For ELMo, ${folder} must hold one options.json and one weights.hdf5. Their names may start with anything.`,
    );
  return { options: options![0]!, weights: weights![0]! };
}

export async function elmoConfig(path: string): Promise<object> {
  return { model_type: 'elmo', ...elmoOptionsSchema.parse(JSON.parse(await readFile(path, 'utf8'))) };
}

/** A text's tokens are its bytes. The model makes words of them. */
export function elmoTokenizer(): object {
  // A byte-level tokenizer spells the bytes that do not print as the characters from U+0100 on.
  let standIn = 256;
  const prints = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const pieces = Array.from({ length: 256 }, (_, byte) =>
    String.fromCodePoint(prints(byte) ? byte : standIn++),
  );
  const bytes = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: true };
  return {
    version: '1.0',
    added_tokens: [addedToken(256, '<S>', true), addedToken(257, '</S>', true)],
    pre_tokenizer: bytes,
    post_processor: { type: 'BertProcessing', cls: ['<S>', 256], sep: ['</S>', 257] },
    decoder: bytes,
    model: { type: 'BPE', vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])), merges: [] },
  };
}

export async function convertHdf5(path: string, target: string): Promise<void> {
  const { Dataset, File, ready } = await import('h5wasm/node');
  // Otherwise the library prints its errors, and goes on.
  (await ready).activate_throwing_error_handler();
  const notElmo = new UserError(`${path} is not a whole HDF5 file of ELMo's weights. Download it again.`);
  let file;
  try {
    file = new File(path, 'r');
  } catch {
    throw notElmo;
  }
  try {
    if (!file.keys().includes('char_embed')) throw notElmo;
    const tensors = file.paths().flatMap((name): RawTensor[] => {
      const entry = file.get(name);
      if (!(entry instanceof Dataset)) return [];
      const shape = entry.shape!;
      const bytes = () => new Uint8Array(new Float32Array(entry.value as Float32Array).buffer);
      return [{ name, dtype: 'F32', shape, byteLength: shape.reduce((a, b) => a * b, 4), bytes }];
    });
    await writeRawTensors(target, tensors);
  } finally {
    file.close();
  }
}
