import { join } from 'node:path';
import { pipelineNames } from '@threadwise/pipeline';
import { writeDebatesSdk } from '@threadwise/synthetic';
import { expect, test } from 'vitest';
import { writeContextAbuse, writeRumourEval } from '../support/twitter-layouts.ts';
import { CHECKOUT, createWorkspace } from '../support/workspace.ts';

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
  'context-abuse': { rows: 5, runs: 10, trials: 10 },
};

test('every such pipeline is listed', () => {
  const shipped = pipelineNames(CHECKOUT).filter((name) => name !== 'demo');
  expect(Object.keys(PROTOCOLS).sort()).toEqual(shipped.sort());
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

    const { systems, learningCurves } = await workspace.results('tiny');
    const trained = systems.filter((system) => system.runs.some(({ epochs }) => epochs.length > 0));
    expect(trained.map((system) => [system.runs.length, system.trials.length])).toEqual(
      Array(rows).fill([runs, trials]),
    );
    expect(learningCurves.map(({ points }) => points.length)).toEqual(
      name === 'sdk-curve' ? Array(7).fill(6) : [],
    );
    const report = workspace.read('artifacts/tiny/report/index.html');
    expect(report).toContain(name === 'sqdc-minilm' ? 'MiniLM on RumourEval' : 'Penzo et al. 2024, Table');
    expect(await workspace.run('tiny')).toEqual([]);
  },
);
