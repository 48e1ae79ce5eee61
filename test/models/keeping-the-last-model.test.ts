import { expect, test } from 'vitest';
import { taggedTable, taggedTexts } from '../support/label-sets.ts';
import { createWorkspace } from '../support/workspace.ts';

test('the model outlasts edited data, a shorter run and gc', async () => {
  const workspace = await createWorkspace();
  const texts = taggedTexts(40);
  workspace.write('data/tagged.csv', taggedTable(texts));
  workspace.write('data/new.csv', taggedTable(texts.slice(0, 3)));
  workspace.writePipeline('tagged', {
    data: { path: 'data/tagged.csv', synthetic: true },
    inputs: [],
    systems: [{ name: 'lr', model: 'logistic', grid: { c: [1], penalty: ['l2'] } }],
    crossValidation: { folds: 2 },
  });
  const succeed = async (...words: string[]) => {
    const { code, stdout, stderr } = await workspace.threadwise(...words);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  await workspace.run('tagged', '--until', 'evaluate');
  const labels = await succeed('predict', 'tagged', 'data/new.csv');

  workspace.write('data/tagged.csv', taggedTable(texts.slice(2)));
  expect(await workspace.run('tagged', '--until', 'ingest')).toEqual(['ingest']);
  await succeed('gc', '--delete');
  expect(await succeed('predict', 'tagged', 'data/new.csv')).toBe(labels);
}, 120_000);

test("a system keeps its own model when an edit gives its tasks' names to another", async () => {
  const workspace = await createWorkspace();
  const texts = taggedTexts(40);
  workspace.write('data/tagged.csv', taggedTable(texts));
  workspace.write('data/new.csv', taggedTable(texts.slice(0, 3)));
  const system = (name: string, c: number) => ({
    name,
    model: 'logistic',
    grid: { c: [c], penalty: ['l2'] },
  });
  const write = (...systems: object[]) =>
    workspace.writePipeline('tagged', {
      data: { path: 'data/tagged.csv', synthetic: true },
      inputs: [],
      systems,
      crossValidation: { folds: 2 },
    });
  const predict = async (name: string) => {
    const words = ['predict', 'tagged', 'data/new.csv', '--system', name];
    const { code, stdout, stderr } = await workspace.threadwise(...words);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  write(system('weak', 0.01), system('strong', 100));
  await workspace.run('tagged', '--until', 'evaluate');
  const [weak, strong] = [await predict('weak'), await predict('strong')];
  expect(strong).not.toBe(weak);

  // Equal work is one task, which takes the first system's name.
  write(system('weak', 100), system('strong', 100));
  expect(await predict('strong')).toBe(strong);
  write(system('strong', 100));
  expect((await workspace.threadwise('gc', '--delete')).code).toBe(0);
  expect(await predict('weak')).toBe(weak);
}, 120_000);
