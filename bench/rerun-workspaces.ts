import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HISTORY } from '@threadwise/contracts';
import {
  buildGraph,
  type Graph,
  loadPipeline,
  output,
  type SettingsOf,
  upToStage,
} from '@threadwise/pipeline';
import { bind, execute, fileOf, obtain, readPrograms, type Run, storedOutcome } from '@threadwise/runner';
import { produce } from '@threadwise/store';
import { readJson, writeJson } from '@threadwise/tables';
import { writeTinyEncoder } from '../test/support/tiny-encoder.ts';
import { writeChains } from './data-workspaces.ts';

const CHECKOUT = join(import.meta.dirname, '..');

function writeWorkspace(root: string, plugin: string, files: Record<string, unknown>): void {
  const nxJson = JSON.parse(readFileSync(join(CHECKOUT, 'nx.json'), 'utf8')) as object;
  const all = { 'nx.json': { ...nxJson, plugins: [plugin] }, 'package.json': {}, ...files };
  for (const [file, content] of Object.entries(all)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), typeof content === 'string' ? content : JSON.stringify(content));
  }
  copyFileSync(join(CHECKOUT, '.gitignore'), join(root, '.gitignore'));
  symlinkSync(join(CHECKOUT, 'node_modules'), join(root, 'node_modules'));
}

function open(root: string, name: string): Run {
  const pipeline = loadPipeline(root, name);
  const quiet = () => undefined;
  const observer = {
    started: (id: string) => console.error(`${name}: ${id}`),
    progress: quiet,
    log: quiet,
    warn: quiet,
  };
  return { pipeline, graph: buildGraph(pipeline), programs: readPrograms(join(CHECKOUT, 'dist')), observer };
}

/**
 * A workspace whose pipeline "full" is sdk-full with `changes`, over generated chains and a tiny encoder. Every
 * trial and run is put in the store untrained, with the outputs of one real run on a few hundred chains.
 */
export async function filledWorkspace(root: string, wanted: number, changes: object) {
  const common = { extends: join(CHECKOUT, 'pipelines/sdk-full.yaml'), encoder: './encoder', device: 'cpu' };
  const tiny = { data: { path: 'data/tiny' }, inputs: ['single'], seeds: 1, train: { maxEpochs: 1 } };
  writeWorkspace(root, join(CHECKOUT, 'scripts/nx-plugin.js'), {
    'pipelines/full.yaml': { ...common, data: { synthetic: true }, ...changes },
    'pipelines/tiny.yaml': { ...tiny, encoder: common.encoder, device: 'cpu', ngram: false },
  });
  await writeTinyEncoder(join(root, 'encoder'));
  await writeChains(join(root, 'data/tiny'), 0);
  const chains = await writeChains(join(root, 'data/sdk'), wanted);

  const small = open(root, 'tiny');
  const trained = await execute(small, upToStage(small.graph, 'train'), { warn: false });
  const sample = (name: string) => fileOf(trained, output(small.graph.trained[0]!.runs[0]!.task, name)).path;
  const history = await readJson(sample('history.json'), HISTORY);

  const run = open(root, 'full');
  const { store } = run.pipeline;
  const outcomes = new Map(await execute(run, upToStage(run.graph, 'featurise'), { warn: false }));
  for (const node of run.graph.nodes) {
    if (node.type !== 'task' || !['trial', 'select', 'train'].includes(node.kind)) continue;
    const job = (await bind(node, outcomes, run))!;
    if (node.kind === 'select') {
      outcomes.set(node.id, await obtain(run, node, job, outcomes));
      continue;
    }
    const { train, seed } = job.ingredients.settings as SettingsOf<'train'>;
    const settings = [train].flat()[0]!;
    const record = await produce(store, job.ingredients, async (out) => {
      await writeJson(join(out, 'history.json'), HISTORY, { ...history, settings, seed });
      if (node.kind === 'train')
        for (const name of ['held-out.parquet', 'model.json', 'model.safetensors'])
          copyFileSync(sample(name), join(out, name));
      return { facts: {}, log: ['Not trained: filled in by the rerun benchmark.'] };
    });
    outcomes.set(node.id, storedOutcome(store, record, 'ran'));
  }
  return { graph: run.graph, chains };
}

/** A workspace with a cached one-line shell command for each node of `graph` and for its target, linked alike. */
export function plainWorkspace(root: string, { nodes }: Graph): void {
  const inner = new Set(nodes.flatMap(({ after }) => after));
  const all = [...nodes, { id: 'all', after: nodes.map(({ id }) => id).filter((id) => !inner.has(id)) }];
  const nameOf = (id: string) => id.replaceAll('/', '-');
  const projects = all.map(({ id, after }) => {
    const name = nameOf(id);
    const make = {
      command: `mkdir -p dist && echo ${name} > dist/${name}.txt`,
      cache: true,
      dependsOn: after.map((other) => ({ projects: [nameOf(other)], target: 'make' })),
      inputs: [{ dependentTasksOutputFiles: '**/*.txt' }, { externalDependencies: [] }],
      outputs: [`{workspaceRoot}/dist/${name}.txt`],
    };
    return [`projects/${name}`, { name, targets: { make } }] as const;
  });
  const result = JSON.stringify({ projects: Object.fromEntries(projects) });
  writeWorkspace(root, './plugin.mjs', {
    'plugin.mjs': `export const createNodes = ['plugin.mjs', ([file]) => [[file, ${result}]]];`,
  });
}
