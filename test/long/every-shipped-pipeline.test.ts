import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipelineNames } from '@threadwise/pipeline';
import { writeDebatesSdk } from '@threadwise/synthetic';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/checkout.ts';
import { brexitLayout, electionLayout, mftcLayout } from '../support/label-sets.ts';
import { writeContextAbuse, writeRumourEval } from '../support/twitter-layouts.ts';
import { createWorkspace } from '../support/workspace.ts';

/** Of each pipeline that needs data which is not included: its encoder rows, their seeds and their trials. */
const PROTOCOLS = {
  'sdk-full': { rows: 6, runs: 10, trials: 10 },
  'sdk-published': { rows: 6, runs: 10, trials: 0 },
  'sdk-controls': { rows: 7, runs: 10, trials: 0 },
  'sdk-curve': { rows: 6, runs: 3, trials: 10 },
  'sqdc-challenge': { rows: 6, runs: 10, trials: 10 },
  'sqdc-resplit': { rows: 6, runs: 10, trials: 10 },
  'sqdc-binary': { rows: 6, runs: 10, trials: 10 },
  'sqdc-minilm': { rows: 3, runs: 1, trials: 0 },
  'sqdc-published': { rows: 2, runs: 3, trials: 0 },
  'sqdc-recipes': { rows: 4, runs: 3, trials: 0 },
  'sqdc-resplit-minilm': { rows: 6, runs: 3, trials: 0 },
  rumoureval: { rows: 1, runs: 3, trials: 0 },
  'context-abuse': { rows: 5, runs: 10, trials: 10 },
};

/** Of the cross-validated pipelines: a file in the corpus's layout, and what the results should hold. */
const CROSS_VALIDATED = {
  brexit: {
    file: 'brexit.csv',
    layout: () => brexitLayout(60),
    subsets: 0,
    alphas: 11,
    curves: 2,
    fineTuned: [3],
  },
  etc: {
    file: 'etc.csv',
    layout: () => electionLayout(60),
    subsets: 3,
    alphas: 36,
    curves: 0,
    fineTuned: [],
  },
  mftc: {
    file: 'mftc.json',
    layout: () => mftcLayout(100),
    subsets: 7,
    alphas: 11,
    curves: 2,
    fineTuned: [],
  },
};

/** Of the pipelines that read a plain table: the input that is combined with the structure. */
const OF_TABLES = { stac: 'near', iac: 'pair' };

test.each(Object.entries(OF_TABLES))(
  '%s tests %s with the structure against the text alone',
  async (name, input) => {
    const workspace = await createWorkspace({ threads: 150 });
    const changes = {
      data: { path: 'data/debates.csv', synthetic: true },
      encoder: './encoder',
      device: 'cpu',
      curve: { shares: [0.5] },
    };
    workspace.write(
      'pipelines/tiny.yaml',
      JSON.stringify({ extends: join(CHECKOUT, `pipelines/${name}.yaml`), ...changes }),
    );
    await workspace.run('tiny');
    const { systems, verdict } = await workspace.results('tiny');
    expect(
      systems.find((system) => system.name === 'combined')!.members!.map((member) => member.name),
    ).toEqual([input, 'structure', 'ngram']);
    expect(verdict.controls.map(({ system }) => system)).toContain('combined shuffled');
  },
);

test('every such pipeline is listed', () => {
  const shipped = pipelineNames(CHECKOUT).filter((name) => name !== 'demo');
  expect(Object.keys({ ...PROTOCOLS, ...CROSS_VALIDATED, ...OF_TABLES }).sort()).toEqual(shipped.sort());
});

test.each(Object.entries(PROTOCOLS))(
  '%s runs its whole graph to a report, with a tiny encoder on synthetic data',
  async (name, { rows, runs, trials }) => {
    // The curve's smallest share must still hold both classes.
    const workspace = await createWorkspace({ threads: name === 'sdk-curve' ? 100 : 50 });
    const under = (folder: string) => (file: string, content: string) =>
      workspace.write(join('data', folder, file), content);
    await writeDebatesSdk(workspace.path('data/sdk'), workspace.debates);
    writeRumourEval(under('rumoureval2019'), workspace.debates);
    writeContextAbuse(under('context-abuse'), workspace.debates);
    const changes = {
      data: { synthetic: true },
      encoder: './encoder',
      train: { maxEpochs: 2 },
      device: 'cpu',
    };
    workspace.write(
      'pipelines/tiny.yaml',
      JSON.stringify({ extends: join(CHECKOUT, `pipelines/${name}.yaml`), ...changes }),
    );

    if (name === 'sdk-full') {
      const { code, stdout } = await workspace.nx('run', 'pipeline:tiny');
      expect(code, stdout).toBe(0);
    } else await workspace.run('tiny');

    const { systems, learningCurves, subsets } = await workspace.results('tiny');
    expect(subsets).toHaveLength(name === 'rumoureval' ? 2 : 0);
    // Subsets that differ only in their test items share their runs, and their one fit of the structure.
    if (subsets.length > 0)
      expect(workspace.storedKinds().filter((kind) => kind === 'train')).toHaveLength(runs + 1);
    const trained = (subsets[0]?.systems ?? systems).filter((system) =>
      system.runs.some(({ epochs }) => epochs.length > 0),
    );
    expect(trained.map((system) => [system.runs.length, system.trials.length])).toEqual(
      Array(rows).fill([runs, trials]),
    );
    expect(learningCurves.map(({ points }) => points.length)).toEqual(
      name === 'sdk-curve' ? Array(7).fill(6) : [],
    );
    const report = workspace.read('artifacts/tiny/report/index.html');
    expect(report).toContain(
      ['sqdc-minilm', 'sqdc-recipes'].includes(name) ? 'on RumourEval' : 'Penzo et al. 2024, Table',
    );
    expect(await workspace.run('tiny')).toEqual([]);
  },
);

test.each(Object.entries(CROSS_VALIDATED))(
  '%s cross-validates every system and reaches a report, with a tiny encoder on synthetic data',
  async (name, { file, layout, subsets, alphas, curves, fineTuned }) => {
    const workspace = await createWorkspace();
    workspace.write(`data/${file}`, layout());
    const changes = {
      data: { path: `data/${file}`, synthetic: true },
      device: 'cpu',
      // Subsets multiply the tasks.
      seeds: subsets > 0 ? 1 : 3,
      crossValidation: { folds: 2 },
      resamples: { rounds: 3 },
      ...(curves > 0 && { bootstrapCurve: { rounds: 2, shares: [0.5, 1] } }),
    };
    // A system may name an encoder of its own, which `extends` would not replace.
    const shipped = readFileSync(join(CHECKOUT, `pipelines/${name}.yaml`), 'utf8');
    workspace.write('pipelines/shipped.yaml', shipped.replace(/encoder: \S+/g, 'encoder: ./encoder'));
    workspace.write('pipelines/tiny.yaml', JSON.stringify({ extends: 'shipped', ...changes }));

    if (name === 'etc') {
      const { code, stdout } = await workspace.nx('run', 'pipeline:tiny');
      expect(code, stdout).toBe(0);
    } else await workspace.run('tiny');

    const results = await workspace.results('tiny');
    expect(results.subsets).toHaveLength(subsets);
    for (const { systems, resamples, learningCurves } of subsets > 0 ? results.subsets : [results]) {
      const tuned = systems.filter(({ folds }) => folds === 2);
      expect(tuned.map(({ trials }) => trials.length)).toEqual([10, 10, 6, 6, 1, 1, alphas]);
      // Each label has a word of its own.
      expect(tuned[0]!.score.mean).toBeGreaterThan(90);
      expect(systems.filter(({ model }) => model === 'encoder').map(({ runs }) => runs.length)).toEqual(
        fineTuned,
      );
      expect(resamples.pairs).toHaveLength(3);
      expect(learningCurves).toHaveLength(curves);
    }
    expect(workspace.read('artifacts/tiny/report/index.html')).toContain('mtl-xld');
    expect(await workspace.run('tiny')).toEqual([]);
  },
);
