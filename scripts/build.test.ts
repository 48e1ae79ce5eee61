import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, copyCheckout } from '../test/support/checkout.ts';
import { codeDigest } from './code-digest.js';
import { taskPrograms } from './task-programs.js';

const TASKS = ['holdOut-encoder', 'holdOut-fasttext', 'ingest', 'report'];

/** Those of TASKS whose digests differ in `root` from the checkout's. */
async function changedIn(root: string): Promise<string[]> {
  const changed: string[] = [];
  for (const { name, module, isDear } of await taskPrograms(CHECKOUT)) {
    if (!TASKS.includes(name)) continue;
    const [before, after] = await Promise.all([CHECKOUT, root].map((at) => codeDigest(at, module, isDear)));
    if (before!.digest !== after!.digest) changed.push(name);
  }
  return changed.sort();
}

function setVersion(root: string, library: string): void {
  rmSync(join(root, 'node_modules', library));
  mkdirSync(join(root, 'node_modules', library));
  writeFileSync(join(root, 'node_modules', library, 'package.json'), '{ "version": "99.0.0" }');
}

test('comments, names, help, messages, checks, diagnosis and zod leave the digests of training alone', async () => {
  const { root, edit } = copyCheckout();
  const replace = (file: string, from: string | RegExp, to: string) =>
    edit(`packages/${file}`, (text) => text.replace(from, to));
  replace('train/src/holdout.ts', /$/, `/*! A comment. */ export const unused = '${'qzj'.repeat(20_000)}';`);
  replace('train/src/holdout.ts', /\btried\b/g, 'candidates');
  replace('train/src/holdout.ts', 'Add labelled threads,', 'Label more,');
  replace(
    'train/src/holdout.ts',
    '  return { labelling,',
    "  if (train.rows.length > 1e9) throw new UserError('Too many.');\n$&",
  );
  replace('models/src/fine-tuning/fine-tune.ts', ', validation loss', ', held-out loss');
  replace('models/src/fine-tuning/fine-tune.ts', ' of ${last}', ' out of ${last}');
  replace('models/src/fine-tuning/learner.ts', 'so training stopped', 'so it ended');
  replace('tables/src/safetensors-file.ts', 'Download or save it again', 'Fetch it again');
  replace('contracts/src/settings/train-settings.ts', 'Items a step.', 'Items in a batch.');
  replace('contracts/src/artifacts/history.ts', 'z.int().nonnegative()', 'z.int().positive()');
  replace('autograd/src/cuda.ts', "'nvidia-smi'", "'nvidia-smi.exe'");
  replace('autograd/src/session.ts', 'It needs Linux', 'It wants Linux');
  replace('runner/src/serve.ts', 'STOPPED = 75', 'STOPPED = 76');
  replace('report/src/report.ts', /$/, "console.log('edited');");
  replace('contracts/src/models.ts', '[300, 512, 1024]', '[300]');
  setVersion(root, 'zod');
  expect(await changedIn(root)).toEqual(['report']);
});

test.each([
  ['models/src/fine-tuning/schedule.ts', '(step + 1) / rising', '(step + 2) / rising', ['holdOut-encoder']],
  ['autograd/src/adamw.ts', 'BETA1 = 0.9', 'BETA1 = 0.8', ['holdOut-encoder']],
  ['contracts/src/artifacts/encoder-config.ts', 'Dropout(1e-12)', 'Dropout(1e-5)', ['holdOut-encoder']],
  ['models/src/encoders/head.ts', 'Math.log(', 'Math.log1p(', ['holdOut-encoder']],
  ['models/src/fasttext/descent.ts', 'COORDINATES = 6', 'COORDINATES = 7', ['holdOut-fasttext']],
  ['labels/src/thresholds.ts', 'twentieths / 20', 'twentieths / 21', ['holdOut-encoder', 'holdOut-fasttext']],
])(
  'an edit to the arithmetic of %s changes just the digests that it reaches',
  async (file, from, to, changed) => {
    const { root, edit } = copyCheckout();
    edit(`packages/${file}`, (text) => text.replace(from, to));
    expect(await changedIn(root)).toEqual(changed);
  },
);

test("ONNX Runtime's version is part of the encoder's digest alone", async () => {
  const { root } = copyCheckout();
  setVersion(root, 'onnxruntime-node');
  expect(await changedIn(root)).toEqual(['holdOut-encoder']);
});

test('the command never runs a build that is older than the sources', () => {
  const { root, edit } = copyCheckout();
  const help = () =>
    execFileSync(process.execPath, [join(root, 'packages/cli/src/bin.js'), '--help']).toString();
  expect(help()).toContain('Examples:');
  edit('packages/cli/src/command-parts.ts', (text) => text.replace('Examples:', 'Instances:'));
  expect(help()).toContain('Instances:');
});
