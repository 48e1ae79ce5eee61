import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { MODELS, type PipelineFile, RESULTS } from '@threadwise/contracts';
import type { RunSummary } from '@threadwise/runner';
import { generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import { readJson } from '@threadwise/tables';
import { stringify } from 'yaml';
import { CHECKOUT } from './checkout.ts';
import { scratchFolder } from './scratch-folder.ts';
import { writeTinyEncoder } from './tiny-encoder.ts';

/** A pipeline over what `createWorkspace` writes, as cheap as one can be. */
export const SMALL_PIPELINE = {
  data: { path: 'data/debates.csv', synthetic: true, split: { method: 'stratified' } },
  inputs: ['pair'],
  encoder: './encoder',
  train: { maxEpochs: 1 },
  seeds: 1,
  ngram: false,
  structure: false,
  device: 'cpu',
};

/** With those of its encoder's settings that some system has a use for. */
function smallPipeline(changes: object): object {
  const file = { ...SMALL_PIPELINE, ...changes };
  const { inputs = [], controls = [], systems = [] } = file as Partial<PipelineFile>;
  const fineTunes = inputs.length + controls.length > 0 || systems.some(({ input }) => input);
  if (fineTunes || !systems.some(({ model }) => model && MODELS[model].protocol === 'cross-validation'))
    return file;
  const embeds = systems.some(({ model, vectors }) => model === 'mtl' && !vectors);
  return { ...file, train: undefined, ...(!embeds && { encoder: undefined }), ...changes };
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;

/** A user's workspace in a scratch folder, with git-ignored synthetic debates and a tiny encoder. */
export async function createWorkspace({ threads = 40, checkout = CHECKOUT, newFolder = scratchFolder } = {}) {
  const root = newFolder();
  const path = (...parts: string[]) => join(root, ...parts);
  const write = (file: string, content: string) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), content);
  };

  const nxJson = JSON.parse(readFileSync(join(CHECKOUT, 'nx.json'), 'utf8')) as object;
  write('nx.json', JSON.stringify({ ...nxJson, plugins: [join(checkout, 'scripts/nx-plugin.js')] }));
  write('package.json', '{}');
  write('.gitignore', readFileSync(join(CHECKOUT, '.gitignore'), 'utf8'));
  symlinkSync(join(CHECKOUT, 'node_modules'), path('node_modules'));
  const debates = generateDebates({ threads, seed: 1, planted: true });
  await writeDebatesCsv(path('data/debates.csv'), debates);
  await writeTinyEncoder(path('encoder'));

  // Nothing of the caller's environment comes along: no Nx setting, hub token, proxy or cache of encoders.
  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: newFolder(), HF_HUB_OFFLINE: '1' };
  const start = (bin: string, args: string[], { detached = false } = {}) => {
    const program = bin === 'threadwise' ? 'packages/cli/src/bin.js' : `node_modules/.bin/${bin}`;
    return spawn(process.execPath, [join(checkout, program), ...args], { cwd: root, env, detached });
  };
  const threadwise = (...args: string[]) => finished(start('threadwise', args));

  return {
    root,
    debates,
    /** For the commands that are started from here on. */
    env,
    path,
    write,
    start,
    threadwise,
    nx: (...args: string[]) => finished(start('nx', args)),
    read: (file: string) => readFileSync(path(file), 'utf8'),
    results: (name: string) => readJson(path('artifacts', name, 'evaluate/results.json'), RESULTS),
    writePipeline: (name: string, changes: object = {}) =>
      write(`pipelines/${name}.yaml`, stringify(smallPipeline(changes))),

    /** Runs a pipeline that must succeed, and gives the ids of the tasks that were not in the store. */
    async run(name: string, ...options: string[]): Promise<string[]> {
      const { code, stdout, stderr } = await threadwise('run', name, '--json', ...options);
      if (code !== 0) throw new Error(`threadwise run ${name} exited with ${String(code)}:\n${stderr}`);
      return (JSON.parse(stdout) as RunSummary).tasks
        .filter(({ state }) => state === 'ran')
        .map(({ id }) => id);
    },

    /** The kind of each task that the store has a record of, sorted. */
    storedKinds: () =>
      filesUnder(path('.threadwise/records'))
        .map(
          (file) =>
            (JSON.parse(readFileSync(file, 'utf8')) as { ingredients: { kind: string } }).ingredients.kind,
        )
        .sort(),
  };
}

export async function finished(child: ChildProcess): Promise<Finished> {
  const [[code], stdout, stderr] = await Promise.all([
    once(child, 'close') as Promise<[number | null]>,
    text(child.stdout!),
    text(child.stderr!),
  ]);
  return { code, stdout: stripVTControlCharacters(stdout), stderr: stripVTControlCharacters(stderr) };
}

/** Empty for a folder that does not exist. */
export function filesUnder(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}
