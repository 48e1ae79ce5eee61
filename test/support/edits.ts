import { cpSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readData } from '@threadwise/ingest';
import { createRandom } from '@threadwise/random';
import { locateData } from '@threadwise/readers';
import type { Plan } from '@threadwise/runner';
import { writeDebatesCsv } from '@threadwise/synthetic';
import type { copyCheckout } from './checkout.ts';
import { resultBytes } from './results.ts';
import { scratchFolder } from './scratch-folder.ts';
import { writeTinyEncoder } from './tiny-encoder.ts';
import { createWorkspace, SMALL_PIPELINE } from './workspace.ts';

const DAY = 24 * 3600 * 1000;

export type Experiment = Awaited<ReturnType<typeof createExperiment>>;
export type Edit = keyof Experiment['edits'];

interface Options {
  inputs: string[];
  /** Edits to the source are made in this copy, and need it. */
  checkout?: ReturnType<typeof copyCheckout>;
  newFolder?: () => string;
  seed?: number;
}

/** A workspace with the pipeline "small", and what a user might do to it. No edit moves an item to another split. */
export async function createExperiment({ inputs, checkout, newFolder = scratchFolder, seed = 0 }: Options) {
  const workspace = await createWorkspace({ checkout: checkout?.root, newFolder });
  const { path } = workspace;
  const random = createRandom(seed, 'edits');
  const data = { ...SMALL_PIPELINE.data, split: { method: 'hashed' as const } };
  const pipeline = { data, inputs: [...inputs], seeds: 1, report: { title: 'Before' } };
  let rows = workspace.debates.flat();

  const { splits } = await readData(await locateData({ ...data, path: path(data.path) }));
  const parents = new Set(rows.map(({ parent }) => parent));
  /** Without replies, so that an edit to it reaches no other item. */
  const leafOf = (split: 'train' | 'test') => {
    const items = new Set(splits[split].items.map(({ message }) => message));
    return random.pick(rows.filter((row) => items.has(row.id) && !parents.has(row)));
  };
  const flipLabel = (split: 'train' | 'test') => {
    const claim = leafOf(split);
    claim.label = claim.label === 'support' ? 'counter' : 'support';
  };
  const dataFile = () => (data.path.startsWith('/') ? data.path : path(data.path));
  const saved = (edit: () => unknown) => async () => {
    edit();
    await writeDebatesCsv(dataFile(), [rows]);
  };
  const configured = (edit: () => unknown) => () => {
    edit();
    workspace.writePipeline('small', pipeline);
  };
  const moveData = (to: string) => {
    const from = dataFile();
    data.path = to;
    renameSync(from, dataFile());
  };
  const unique = () => String(random.below(1e9));
  const editSource = (file: string, change: (text: string) => string) => () =>
    checkout!.edit(`packages/${file}`, change);

  const edits = {
    nothing: () => undefined,
    'a touched data file': () => utimesSync(dataFile(), new Date(), new Date(Date.now() + DAY)),
    'a renamed data file': configured(() => moveData(`data/${unique()}.csv`)),
    'data moved out of the workspace': configured(() => moveData(join(newFolder(), 'debates.csv'))),
    'data moved behind a link': configured(() => {
      const link = `link-${unique()}`;
      symlinkSync(newFolder(), path(link));
      moveData(`${link}/debates.csv`);
    }),
    'reordered rows': saved(() => (rows = random.shuffle(rows))),
    'an edited nx.json': () => workspace.write('nx.json', `${workspace.read('nx.json')}\n`),
    "Nx's cache deleted": () => rmSync(path('.nx'), { recursive: true, force: true }),
    'a comment in the source': editSource(
      'models/src/fine-tuning/learner.ts',
      (text) => `// A comment.\n${text}`,
    ),
    "a test item's label": saved(() => flipLabel('test')),
    "a test item's text": saved(() => (leafOf('test').text += ' no')),
    "the report's settings": configured(() => (pipeline.report.title = `After ${unique()}`)),
    "the report's code": editSource('report/src/page/page.ts', (text) =>
      text.replace('<!doctype html>', '<!doctype html><!-- edited -->'),
    ),
    "a training message's time": saved(() => (leafOf('train').time += 3 * DAY)),
    'who wrote a training message': saved(() => {
      const claim = leafOf('train');
      claim.author = claim.author === claim.parent!.author ? `user${unique()}` : claim.parent!.author;
    }),
    'every author renamed': saved(() => {
      // The new names sort in another order than the old.
      const names = new Map(rows.map(({ author }) => [author, `user${unique()}`]));
      for (const row of rows) {
        row.author = names.get(row.author)!;
        row.text = row.text.replace(/(?<=@)\w+/, (name) => names.get(name) ?? name);
      }
    }),
    'one more seed': configured(() => pipeline.seeds++),
    'one more input': configured(() => pipeline.inputs.push('single')),
    'a training label': saved(() => flipLabel('train')),
    'the training code': editSource('models/src/fine-tuning/learner.ts', (text) =>
      text.replace("'dropout keys", "'dropout keys!"),
    ),
    "the encoder's weights": () => writeTinyEncoder(path('encoder'), { seed: 1 + random.below(1e9) }),
  } satisfies Record<string, () => unknown>;

  workspace.writePipeline('small', pipeline);
  return {
    workspace,
    pipeline,
    edits,

    plan: async (...options: string[]): Promise<Plan> => {
      const { code, stdout, stderr } = await workspace.threadwise('plan', 'small', '--json', ...options);
      if (code !== 0) throw new Error(`threadwise plan exited with ${String(code)}:\n${stderr}`);
      return JSON.parse(stdout) as Plan;
    },

    /** What the pipeline gives with an empty store, and without Nx. The report tells of test labels that earlier runs saw, so it gets their history. */
    async bytesFromNothing(): Promise<Record<string, string>> {
      const name = `fresh-${unique()}`;
      workspace.writePipeline(name, { ...pipeline, store: newFolder() });
      cpSync(path('artifacts/small/history'), path('artifacts', name, 'history'), { recursive: true });
      await workspace.run(name);
      rmSync(path(`pipelines/${name}.yaml`));
      return resultBytes(workspace, name);
    },
  };
}
