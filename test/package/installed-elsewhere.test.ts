import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readPrograms } from '@threadwise/runner';
import { generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import { beforeAll, expect, test, vi } from 'vitest';
import { ensureBuilt } from '../../scripts/build.js';
import { CHECKOUT } from '../support/checkout.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';
import { finished } from '../support/workspace.ts';

const THREAD = [
  { id: '1', author: 'a', time: '2024-03-04T09:00:00Z', text: 'Towns should fund night buses.' },
  { id: '2', parent_id: '1', author: 'b', time: '2024-03-04T15:36:00Z', text: 'They would run empty.' },
];

const PROGRAM = `
import { loadModel, type Prediction } from 'threadwise';

const model = await loadModel('models/debates');
const { predictions } = await model.classify(${JSON.stringify(THREAD)});
const reply: Prediction | undefined = predictions[0];
// @ts-expect-error A label is text, which shows that the types are not \`any\`.
predictions[0]?.label satisfies number | undefined;
console.log(JSON.stringify(reply));
`;

// With these, ONNX Runtime's install script throws before it downloads, so an install that runs it fails.
beforeAll(() => {
  vi.stubEnv('ONNXRUNTIME_NODE_INSTALL', undefined);
  vi.stubEnv('ONNXRUNTIME_NODE_INSTALL_CUDA', 'v11');
  const script = createRequire(import.meta.url)('onnxruntime-node/script/install-utils.js') as {
    parseInstallFlag: () => unknown;
  };
  expect(script.parseInstallFlag).toThrow('CUDA 11');
});

/** Runs a command that must succeed, as from a user's shell: without what `npm run` adds to the environment. */
async function shell(cwd: string, command: string, ...args: string[]): Promise<string> {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name),
  );
  const PATH = process.env.PATH!.split(':').filter((folder) => !folder.endsWith('node_modules/.bin'));
  const env = {
    ...Object.fromEntries(kept),
    PATH: PATH.join(':'),
    HF_HUB_OFFLINE: '1',
    npm_config_yes: 'false',
  };
  const { code, stdout, stderr } = await finished(spawn(command, args, { cwd, env }));
  if (code !== 0)
    throw new Error(`${command} ${args.join(' ')} exited with ${String(code)}:\n${stdout}${stderr}`);
  return stdout;
}

/** From labelled threads to predictions, by the threadwise that `npx` finds in `tools`. */
async function useFrom(tools: string): Promise<{ origin: string; installed: string }> {
  const home = scratchFolder();
  const [study, data, encoder] = [join(home, 'my study'), join(home, 'debates.csv'), join(home, 'encoder')];
  await writeDebatesCsv(data, generateDebates({ threads: 20, seed: 1, planted: true }));
  await writeTinyEncoder(encoder);
  const npx = (...args: string[]) => shell(study, 'npx', ...args);

  const made = await shell(tools, 'npx', 'threadwise', 'init', study, '--data', data, '--encoder', encoder);
  expect(made).toMatch(/about \d+ (s|min).*npx nx run pipeline:debates/s);
  const pipeline = join(study, 'pipelines/debates.yaml');
  writeFileSync(pipeline, readFileSync(pipeline, 'utf8').replace('seeds: 3', 'seeds: 1'));
  expect(await npx('nx', 'run', 'pipeline:debates')).toContain('artifacts/debates/report/index.html');

  writeFileSync(join(study, 'new.json'), JSON.stringify(THREAD));
  const chosen = ['--system', 'combined'];
  const predicted: unknown = JSON.parse(
    await npx('threadwise', 'predict', 'debates', 'new.json', '--json', ...chosen),
  );
  expect(predicted).toMatchObject({ id: '2', label: expect.any(String) as string });

  await npx('threadwise', 'export', 'debates', 'models/debates', ...chosen);
  writeFileSync(join(study, 'program.ts'), PROGRAM);
  const tsc = join(CHECKOUT, 'node_modules/typescript/bin/tsc');
  await shell(study, 'node', tsc, '--strict', '--module', 'nodenext', 'program.ts');
  expect(JSON.parse(await shell(study, 'node', 'program.js'))).toEqual(predicted);

  const { dependencies } = JSON.parse(readFileSync(join(study, 'package.json'), 'utf8')) as {
    dependencies: { threadwise: string };
  };
  return { origin: dependencies.threadwise, installed: join(study, 'node_modules/threadwise') };
}

async function install(origin: string): Promise<string> {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'package.json'), '{}');
  await shell(folder, 'npm', 'install', origin);
  return folder;
}

async function expectDigestsOfCheckout(installed: string): Promise<void> {
  await ensureBuilt();
  const digests = (root: string) =>
    Object.entries(readPrograms(join(root, 'dist')).tasks).map(([kind, { digest }]) => [kind, digest]);
  expect(digests(installed)).toEqual(digests(CHECKOUT));
}

test('from a tarball', async () => {
  const packs = scratchFolder();
  await shell(CHECKOUT, 'npm', 'pack', '--pack-destination', packs);
  const tarball = readdirSync(packs)[0]!;
  const { origin, installed } = await useFrom(await install(join(packs, tarball)));
  expect(origin).toMatch(new RegExp(`^file:.*/${tarball}$`));
  await expectDigestsOfCheckout(installed);
});

test('from a git URL, with every change committed', async () => {
  const url = `git+${pathToFileURL(CHECKOUT).href}`;
  const commit = (await shell(CHECKOUT, 'git', 'rev-parse', 'HEAD')).trim();
  const { origin, installed } = await useFrom(await install(url));
  expect(origin).toBe(`${url}#${commit}`);
  await expectDigestsOfCheckout(installed);
});

test('from the checkout', async () => {
  const { installed } = await useFrom(CHECKOUT);
  expect(realpathSync(installed)).toBe(realpathSync(CHECKOUT));
});
