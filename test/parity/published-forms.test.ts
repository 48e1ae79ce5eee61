import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRenderer } from '@threadwise/featurise';
import { resolveEncoder } from '@threadwise/hub';
import { readEncoderWeights } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import { beforeEach, expect, test, vi } from 'vitest';
import reference from '../reference/forms/texts.json' with { type: 'json' };
import { forestOf } from '../support/forests.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

const FORMS = join(import.meta.dirname, '../reference/forms');

beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
  return () => void vi.unstubAllEnvs();
});

/** A folder with the reference's files, the usual config unless it has its own, and `files`. */
function repository(form: string, files: Record<string, string | Buffer> = {}): string {
  const folder = scratchFolder();
  cpSync(join(FORMS, 'usual/config.json'), join(folder, 'config.json'));
  cpSync(join(FORMS, form), folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
const weightsOf = (form: string, files = {}) =>
  resolveEncoder(repository(form, { 'tokenizer.json': '{}', ...files }), { base: '.' });

async function idsOf(folder: string): Promise<number[][]> {
  const files = await resolveEncoder(folder, { base: '.', weights: false });
  const render = await createRenderer(files, { input: 'single', control: null, maxTokens: 512 });
  const forest = forestOf(
    [...reference.texts, '[SEP] </s>'].map((text, i) => ({ id: `p${i}`, text, label: 'any' })),
  );
  return Array.from(await render(forest, 'test'), ({ tokens }) => [...tokens]);
}

test.each(['shards', 'zip', 'pickles'])('weights as %s give the bytes of the usual file', async (form) => {
  expect(readFileSync((await weightsOf(form)).weights)).toEqual(
    readFileSync(join(FORMS, 'usual/model.safetensors')),
  );
});

test("a task's head is left unread, though it shares the embedding matrix", async () => {
  const [tied, usual] = [await weightsOf('tied'), await weightsOf('usual')];
  const config = await readEncoderConfig(usual.config);
  expect(await readEncoderWeights(tied.weights, config)).toEqual(
    await readEncoderWeights(usual.weights, config),
  );
});

test('a pickle that names anything but tensors is refused', async () => {
  await expect(weightsOf('foreign')).rejects.toThrow(/asks for "argparse.Namespace", which is no tensor/);
  const printing = Buffer.from('cbuiltins\nprint\n(Vhello\ntR.');
  await expect(weightsOf('zip', { 'pytorch_model.bin': printing })).rejects.toThrow(
    /asks for "builtins.print"/,
  );
});

test.each(['zip', 'pickles'])(
  'a %s file that is cut short is refused, and a mended one is converted anew',
  async (form) => {
    const whole = readFileSync(join(FORMS, form, 'pytorch_model.bin'));
    const folder = repository(form, { 'tokenizer.json': '{}', 'pytorch_model.bin': whole.subarray(0, -40) });
    await expect(resolveEncoder(folder, { base: '.' })).rejects.toThrow('is not a whole PyTorch file');
    writeFileSync(join(folder, 'pytorch_model.bin'), whole);
    expect(existsSync((await resolveEncoder(folder, { base: '.' })).weights)).toBe(true);
  },
);

test('a shard that is missing, or lies outside the folder, is named', async () => {
  const index = (shard: string) => ({
    'model.safetensors.index.json': JSON.stringify({ weight_map: { a: shard } }),
  });
  await expect(weightsOf('shards', index('lost.safetensors'))).rejects.toThrow('lacks lost.safetensors');
  await expect(weightsOf('shards', index('../usual/model.safetensors'))).rejects.toThrow(
    'files of its own folder',
  );
});

test.each(['word-pieces', 'byte-pairs'])("%s give the ids of transformers' tokenizer.json", async (form) => {
  const usual = repository(form, { 'tokenizer.json': readFileSync(join(FORMS, form, 'expected.json')) });
  expect(await idsOf(repository(form))).toEqual(await idsOf(usual));
});

test("DeBERTa's spm.model gives the ids of SentencePiece", async () => {
  const config = JSON.parse(
    readFileSync(join(FORMS, '../training/deberta-v3/config.json'), 'utf8'),
  ) as object;
  const files = { 'config.json': JSON.stringify({ ...config, max_position_embeddings: 512 }) };
  const ids = await idsOf(repository('sentence-pieces', files));
  expect(ids.slice(0, -1)).toEqual(reference.sentencePieceIds.map((own) => [1, ...own, 2]));
  expect(ids.at(-1)!.slice(1, -1)).not.toContain(2);
});

test("BERTweet's vocab.txt is not taken for BERT's", async () => {
  const folder = repository('word-pieces', {
    'tokenizer_config.json': '{"tokenizer_class": "BertweetTokenizer"}',
  });
  await expect(idsOf(folder)).rejects.toThrow(/BertweetTokenizer.*take another encoder/);
});
