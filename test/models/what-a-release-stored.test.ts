import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { type PinnedModel, unpack } from '../releases/pinned.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { blobOf, jsonOf, outputsOf } from '../support/sharing.ts';
import { createWorkspace, filesUnder, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const RELEASES = readdirSync(join(import.meta.dirname, '../releases')).flatMap(
  (file) => /^(\w+)\.tar\.br$/.exec(file)?.[1] ?? [],
);

describe.each(RELEASES)('the workspace that %s left', (commit) => {
  let workspace: Workspace;
  let models: PinnedModel[];

  async function predict(...args: string[]): Promise<PinnedModel['predictions']> {
    const { code, stdout, stderr } = await workspace.threadwise('predict', ...args, '--json');
    expect(code, stderr).toBe(0);
    return stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as PinnedModel['predictions'][number]);
  }

  const labelsOf = (predictions: PinnedModel['predictions']) =>
    predictions.map(({ id, label }) => [id, label]);

  async function expectLabelsFromTheStore() {
    for (const { pipeline, system, data, predictions } of models)
      expect(labelsOf(await predict(pipeline, data, '--system', system)), system).toEqual(
        labelsOf(predictions),
      );
  }

  beforeAll(async () => {
    workspace = await createWorkspace({ newFolder });
    models = unpack(commit, workspace.root);
  });

  test('has every kind of model, and none that gives one label to all', () => {
    const kindOf = ({ folder }: PinnedModel) =>
      (JSON.parse(workspace.read(`${folder}/threadwise.json`)) as { kind: string }).kind;
    expect(models.map(kindOf)).toEqual(['ngram', 'encoder', 'logistic', 'fasttext', 'mtl']);
    for (const { system, predictions } of models)
      expect(new Set(predictions.map(({ label }) => label)).size, system).toBeGreaterThan(1);
  });

  test('its exported models give the same labels and probabilities', async () => {
    for (const { folder, data, predictions } of models) {
      const close = predictions.map((prediction) => ({
        ...prediction,
        probabilities: Object.fromEntries(
          Object.entries(prediction.probabilities).map(([name, p]) => [name, expect.closeTo(p, 4) as number]),
        ),
      }));
      expect(await predict(folder, data), folder).toEqual(close);
    }
  });

  test('its store exports models that give the same labels', async () => {
    for (const { pipeline, system, data, predictions } of models) {
      const folder = newFolder();
      await jsonOf(workspace, 'export', pipeline, folder, '--system', system);
      expect(labelsOf(await predict(folder, data)), system).toEqual(labelsOf(predictions));
    }
  });

  test('its archives give back the weights that its store has lost', async () => {
    for (const pipeline of new Set(models.map((model) => model.pipeline))) {
      for (const [output, digest] of outputsOf(workspace, pipeline))
        if (output.endsWith(':model.safetensors')) rmSync(blobOf(workspace, digest));
      expect((await workspace.threadwise('export', pipeline, newFolder())).stderr).toContain(
        'lacks the weights',
      );
      await jsonOf(workspace, 'pull', pipeline, `${pipeline}.tar`, '--weights');
    }
    await expectLabelsFromTheStore();
  });

  test('its archives give back its models when the whole store is lost', async () => {
    const whole = workspace;
    workspace = await createWorkspace({ newFolder });
    unpack(commit, workspace.root);
    rmSync(workspace.path('.threadwise'), { recursive: true });
    for (const pipeline of new Set(models.map((model) => model.pipeline)))
      await jsonOf(workspace, 'pull', pipeline, `${pipeline}.tar`, '--weights');
    await expectLabelsFromTheStore().finally(() => (workspace = whole));
  });

  test('gc frees nothing that its models need, even once its claims are forgotten', async () => {
    const claimants = filesUnder(workspace.path('.threadwise/claims')).map(
      (file) => (JSON.parse(readFileSync(file, 'utf8')) as { workspace: string }).workspace,
    );
    const release = claimants.find((name) => !name.endsWith(workspace.root))!;
    await jsonOf(workspace, 'gc', '--delete', '--forget', release);
    expect(await jsonOf(workspace, 'gc')).toMatchObject({ stores: [{ garbage: [], others: [] }] });
    await jsonOf(workspace, 'verify');
    await expectLabelsFromTheStore();
  });
});
