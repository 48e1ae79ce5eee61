import { expect, test } from 'vitest';
import { taggedTexts } from '../support/label-sets.ts';
import { createWorkspace } from '../support/workspace.ts';

test('heads are planned and searched on label sets in threads, with the whole context', async () => {
  const workspace = await createWorkspace();
  // Each thread is an initial claim that holds no tag's word, and a labelled reply.
  const rows = taggedTexts(240).flatMap(({ text, tags }, i) => {
    const label = `"[${tags.map((tag) => `""tag ${tag}""`).join()}]"`;
    return [`c${i},,ann,2024-01-01T10:00Z,${i},`, `r${i},c${i},bob,2024-01-01T10:05Z,${text},${label}`];
  });
  workspace.write('data/tagged.csv', ['id,parent_id,author,time,text,label', ...rows].join('\n'));
  workspace.writePipeline('tagged', {
    data: { path: 'data/tagged.csv', synthetic: true, split: { method: 'stratified' } },
    inputs: ['tc+u+t'],
    ngram: true,
    train: { pooling: 'mean', alpha: 0.02, learningRate: 3e-3, batchSize: 8, maxEpochs: 4 },
    search: { grid: { head: ['relevance', 'powerset'] } },
  });
  expect(await workspace.threadwise('plan', 'tagged')).toMatchObject({ code: 0 });
  await workspace.run('tagged');

  const { systems } = await workspace.results('tagged');
  const named = (name: string) => systems.find((system) => system.name === name)!;
  expect(named('tc+u+t').trials.map(({ settings }) => settings)).toMatchObject([
    { head: 'relevance', alpha: 0.02 },
    { head: 'powerset', alpha: 0 },
  ]);
  expect(named('tc+u+t').score.mean).toBeGreaterThan(systems[0]!.score.mean + 10);
  expect(named('ngram').score.mean).toBeGreaterThan(80);
}, 600_000);
