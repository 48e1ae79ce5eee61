import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CHECKOUT, copyCheckout } from '../test/support/checkout.ts';
import { codeDigest } from './code-digest.js';

async function digestOf(root: string, kind: string): Promise<string> {
  return (await codeDigest(join(root, `packages/pipeline/src/tasks/${kind}.ts`))).digest;
}

test("comments, unused code, local names, the report's code and the path leave the training digest alone", async () => {
  const { root, edit } = copyCheckout();
  const letters = 'qzj'.repeat(20_000);
  edit(
    'packages/train/src/train.ts',
    (text) => `/*! ${letters} */\n${text}\nexport const unused = '${letters}';`,
  );
  edit('packages/pipeline/src/serve.ts', (text) => text.replaceAll(/\bsend\b/g, 'tell'));
  edit('packages/contracts/src/report-settings.ts', (text) =>
    text.replace('z.strictObject', 'z.looseObject'),
  );
  edit('packages/report/src/report.ts', (text) => `${text}\nconsole.log('${letters}');`);
  expect(await digestOf(root, 'train')).toBe(await digestOf(CHECKOUT, 'train'));
  expect(await digestOf(root, 'report')).not.toBe(await digestOf(CHECKOUT, 'report'));
});

test("the training code and ONNX Runtime's version change the training digest, and not that of ingest", async () => {
  const { root, edit } = copyCheckout();
  const digests = [await digestOf(root, 'train')];
  edit('packages/train/src/schedule.ts', (text) => `${text}\nconsole.log('changed');`);
  digests.push(await digestOf(root, 'train'));
  rmSync(join(root, 'node_modules/onnxruntime-node'));
  mkdirSync(join(root, 'node_modules/onnxruntime-node'));
  writeFileSync(join(root, 'node_modules/onnxruntime-node/package.json'), '{ "version": "99.0.0" }');
  digests.push(await digestOf(root, 'train'));
  expect(new Set(digests).size).toBe(3);
  expect(await digestOf(root, 'ingest')).toBe(await digestOf(CHECKOUT, 'ingest'));
});

test('the command never runs a build that is older than the sources', () => {
  const { root, edit } = copyCheckout();
  const help = () =>
    execFileSync(process.execPath, [join(root, 'packages/cli/src/bin.js'), '--help']).toString();
  expect(help()).toContain('Examples:');
  edit('packages/cli/src/command-parts.ts', (text) => text.replace('Examples:', 'Instances:'));
  expect(help()).toContain('Instances:');
});
