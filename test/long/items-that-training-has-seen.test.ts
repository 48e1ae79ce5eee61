import { createRandom } from '@threadwise/random';
import { VOCABULARY } from '@threadwise/synthetic';
import { beforeAll, expect, test } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const random = createRandom('coin flips');
const sentence = (words = 10) => Array.from({ length: words }, () => random.pick(VOCABULARY)).join(' ');
const flip = () => random.pick(['heads', 'tails']);
const NGRAMS = { inputs: [], ngram: true };
let workspace: Workspace;

/** Threads of an initial claim and four replies, each given as "text,label,split". */
function table(threads: number, reply: (thread: number, place: number) => string[]): string {
  const rows = Array.from({ length: threads }, (_, t) => [
    [`t${t}`, '', sentence(), '', ''],
    ...[0, 1, 2, 3].map((place) => [`t${t}-${place}`, `t${t}`, ...reply(t, place)]),
  ]);
  return ['id,parent_id,text,label,split', ...rows.flat().map((row) => row.join())].join('\n');
}

async function run(
  name: string,
  csv: string,
  settings: { data?: object } & Record<string, unknown> = NGRAMS,
) {
  workspace.write(`data/${name}.csv`, csv);
  workspace.writePipeline(name, { ...settings, data: { path: `data/${name}.csv`, ...settings.data } });
  const { code, stdout, stderr } = await workspace.threadwise('run', name);
  expect(code, stderr).toBe(0);
  const results = await workspace.results(name);
  return { ...results, best: results.systems.at(-1)!, said: stdout.replace(/\s+/g, ' '), stderr };
}

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
});

/** Half of the replies are new, and half repeat one of a few texts with its label. */
function withRepeats(suffix: () => string): string {
  const repeated = Array.from({ length: 40 }, () => [sentence(), flip()] as const);
  return table(600, (_, place) => {
    const [text, label] = place < 2 ? [sentence(), flip()] : random.pick(repeated);
    return [text + suffix(), label, ''];
  });
}

test.each([
  ['exact', () => ''],
  ['near', () => ` ${random.pick(VOCABULARY)} #${random.below(1000)}`],
])('%s copies of coin flips score about 50, on validation and on test', async (name, suffix) => {
  const { best, data, said } = await run(name, withRepeats(suffix));
  const { items } = data.splits.test;
  expect(data.seen!.test).toMatchObject({
    items,
    copies: items / 2,
    inTrainingThread: 0,
    enoughUnseen: true,
  });
  expect(Math.abs(best.score.mean - 50)).toBeLessThan(10);
  expect(Math.abs(best.validationScore!.mean - 50)).toBeLessThan(10);
  expect(best.allItemsScore!.mean).toBeGreaterThan(68);
  expect(said).toContain(`${items / 2} of the ${items} test items`);
  expect(said).toContain(
    `On all test items, the macro-F1 of ngram is ${best.allItemsScore!.mean.toFixed(1)}`,
  );
});

test('where every held-out text is in training too, the copies leave training, and the score is about 50', async () => {
  const texts = Array.from({ length: 500 }, () => [sentence(), flip(), '']);
  const { best, data, said } = await run(
    'all-copies',
    table(1000, (thread, place) => texts[(4 * thread + place) % texts.length]!),
  );
  const { train, validation, test } = data.splits;
  const left = 4000 - train.items - validation.items - test.items;
  expect(data.repairs).toContainEqual(expect.objectContaining({ kind: 'copy-of-held-out', count: left }));
  expect(data.seen!.test).toMatchObject({ copies: 0, enoughUnseen: true });
  expect(Math.abs(best.score.mean - 50)).toBeLessThan(10);
  expect(said).toContain(
    `Set aside from training, so that the scores are on new texts: ${left.toLocaleString('en')} items`,
  );
});

test('where no text would be left to train on, there is no verdict', async () => {
  const texts = Array.from({ length: 4 }, (_, place) => [sentence(), place < 2 ? 'heads' : 'tails', '']);
  const { data, said } = await run(
    'four-texts',
    table(100, (_, place) => texts[place]!),
  );
  expect(data.repairs.map(({ kind }) => kind)).not.toContain('copy-of-held-out');
  expect(said).toMatch(/There is no verdict.* only one copy of each text/);
});

test('cross-validation does not score a copy of another fold, and the published score counts every item', async () => {
  const csv = withRepeats(() => '');
  const systems = [{ name: 'lr', model: 'logistic', grid: { c: [10], penalty: ['l2'] } }];
  const unseen = await run('folds', csv, { inputs: [], systems });
  expect(unseen.data.seen).toMatchObject({
    validation: null,
    folds: { copies: unseen.data.seen!.folds!.items / 2 },
  });
  expect(Math.abs(unseen.best.validationScore!.mean - 50)).toBeLessThan(6);

  const all = await run('published', csv, { inputs: [], systems, data: { scoreOn: 'all' } });
  expect([all.data.seen, all.best.allItemsScore]).toEqual([null, null]);
  expect(all.best.score).toEqual(unseen.best.allItemsScore);
  expect(all.best.validationScore!.mean).toBeGreaterThan(68);
});

const TINY = {
  inputs: ['single', 'pair'],
  seeds: 3,
  train: { maxEpochs: 6, batchSize: 8, learningRate: 3e-3 },
};

test('a split that cuts every thread gives no verdict, and names the remedy', async () => {
  const labels = Array.from({ length: 60 }, flip);
  const splits = ['train', 'train', 'validation', 'test'];
  const csv = table(60, (thread, place) => [sentence(3), labels[thread]!, splits[place]!]);
  const { verdict, significance, data, said, stderr } = await run('cut', csv, TINY);
  expect(data.seen!.test).toMatchObject({ items: 60, inTrainingThread: 60, enoughUnseen: false });
  for (const comparison of [verdict.context, ...significance.allPairs])
    expect(comparison).toMatchObject({ outcome: 'too-few-unseen', supportedBy: [], bootstrap: null });
  expect(said).toMatch(/There is no verdict.* data\.split\.method: hashed/);
  expect(said).not.toMatch(/helped/);
  expect(stderr).toContain('there will be no verdict');
});

test('stock replies are no copies, and with chains of two the question is whether the parent helps', async () => {
  const rows = Array.from({ length: 300 }, (_, t) => {
    const cue = random.pick(['exactly', 'hardly']);
    return `t${t},,${cue} ${cue} ${sentence(2)} ${t},\nr${t},t${t},${random.pick(['yes', 'well yes'])},${cue}`;
  });
  const settings = { ...TINY, inputs: ['single', 'pair', 'tc'], train: { ...TINY.train, pooling: 'mean' } };
  const { verdict, data, said } = await run('two', ['id,parent_id,text,label', ...rows].join('\n'), settings);
  expect(data.seen!.test).toMatchObject({ copies: 0, inTrainingThread: 0 });
  expect(verdict.context).toMatchObject({ system: 'pair', against: 'single', outcome: 'better' });
  expect(said).toContain('The parent helped');
  expect(said).not.toContain('beyond the parent');
});

test('a class whose test items are all copies is named, and has no F1', async () => {
  const spam = sentence();
  const csv = table(200, (_, place) => (place === 0 ? [spam, 'spam', ''] : [sentence(), flip(), '']));
  const { said } = await run('spam', csv);
  expect(said).toContain('No test item of spam is left');
});

test('threads that differ only in a masked name are not one thread', async () => {
  const rows = Array.from({ length: 100 }, (_, t) => [
    `t${t},,host,Welcome to the forum zorblat${t} and please tell us about yourself,`,
    `r${t},t${t},zorblat${t},${sentence()},${flip()}`,
  ]);
  const csv = ['id,parent_id,author,text,label', ...rows.flat()].join('\n');
  const { data } = await run('welcome', csv);
  expect(data.seen!.test).toMatchObject({ inTrainingThread: 0, enoughUnseen: true });
});
