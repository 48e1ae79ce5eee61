import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipelineFileSchema } from '@threadwise/contracts';
import type { TaskNode } from '@threadwise/pipeline';
import { digestFile } from '@threadwise/store';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { layOutArtifacts } from './artifacts.ts';
import { readManifest } from './manifest.ts';
import type { Outcome } from './outcome.ts';

function createFolder() {
  const root = scratchFolder();
  const path = (file: string) => join(root, file);
  const write = (file: string, content = 'mine') => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), content);
  };

  /** Lays out a task for each output. The blob of `lost` is gone, which stops the copying there. */
  async function layOut(outputs: string[], { lost = '', source = '' } = {}) {
    const nodes: TaskNode[] = [];
    const outcomes = new Map<string, Outcome>();
    for (const id of outputs) {
      const blob = `store/${id}`;
      write(blob, id);
      const files = { [basename(id)]: { path: path(blob), digest: await digestFile(path(blob)) } };
      if (id === lost) rmSync(path(blob));
      nodes.push({
        type: 'task',
        kind: 'report',
        stage: 'report',
        id,
        folder: dirname(id),
        after: [],
        settings: {},
        inputs: {},
      });
      outcomes.set(id, { state: 'ran', key: id, files });
    }
    if (source)
      outcomes.set('file', {
        state: 'read',
        files: { file: { path: path(source), digest: '', source: 'file' } },
      });
    await layOutArtifacts(
      { ...pipelineFileSchema.parse({ data: { path: 'x' } }), root, name: 'p' },
      { nodes, trained: [] },
      outcomes,
    );
  }

  const list = (folder: string) => readdirSync(path(folder), { recursive: true }).sort();
  return { path, write, layOut, list };
}

test("an earlier run's files go; a user's own, an edited one and one that is now an input stay", async () => {
  const { write, layOut, list } = createFolder();
  write('artifacts/p/forum.csv');
  await layOut([
    'report/charts/a.svg',
    'train/edited',
    'train/input',
    'train/old',
    'train/model.safetensors',
  ]);
  write('artifacts/p/train/edited');
  write('artifacts/p/train/notes');
  await layOut([], { source: 'artifacts/p/train/input' });
  expect(list('artifacts/p')).toEqual([
    'forum.csv',
    'manifest.json',
    'train',
    'train/edited',
    'train/input',
    'train/notes',
  ]);
  expect(list('store/train')).toContain('model.safetensors');
});

test.each(['artifacts/p', 'artifacts/p/report'])(
  'a link at %s stays, and so does what it leads to',
  async (link) => {
    const { path, write, layOut, list } = createFolder();
    write('www/blog/post.html');
    mkdirSync(dirname(path(link)), { recursive: true });
    symlinkSync(path('www'), path(link));
    await layOut(['report/index.html']);
    expect(readFileSync(path('artifacts/p/report/index.html'), 'utf8')).toBe('report/index.html');
    await layOut([]);
    expect(list(link).filter((name) => name !== 'manifest.json')).toEqual(['blog', 'blog/post.html']);
  },
);

test.each(['report/index.html', 'manifest.json'])("a user's own %s is not overwritten", async (name) => {
  const { path, write, layOut } = createFolder();
  const file = `artifacts/p/${name}`;
  write(file);
  await expect(layOut(['report/index.html'])).rejects.toThrow(`${path(file)} is `);
  expect(readFileSync(path(file), 'utf8')).toBe('mine');
});

test('what a run wrote before it failed is still known to the next', async () => {
  const { layOut, list } = createFolder();
  await expect(layOut(['train/a', 'train/b'], { lost: 'train/b' })).rejects.toThrow('ENOENT');
  expect(list('artifacts/p')).toContain('train/a');
  await layOut([]);
  expect(list('artifacts/p')).toEqual(['manifest.json']);
});

test('the last run that reached its results is remembered through shorter and failed ones', async () => {
  const { path, layOut } = createFolder();
  const remembered = async () =>
    (await readManifest(path('artifacts/p'))).evaluated?.tasks.map(({ key }) => key);
  await layOut(['ingest']);
  expect(await remembered()).toBeUndefined();
  await layOut(['first', 'evaluate']);
  await layOut(['ingest']);
  await expect(layOut(['second', 'evaluate'], { lost: 'second' })).rejects.toThrow('ENOENT');
  expect(await remembered()).toEqual(['first', 'evaluate']);
  await layOut(['second', 'evaluate']);
  expect(await remembered()).toEqual(['second', 'evaluate']);
});
