import type { Prediction } from '@threadwise/cli';
import { ITEMS } from '@threadwise/contracts';
import { readParquet } from '@threadwise/tables';
import { beforeAll, describe, expect, test } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
let workspace: Workspace;
const PIPELINE = {
  data: { path: 'data/debates.csv', synthetic: true, scoreOn: 'all' },
  inputs: [],
  ngram: true,
  encoder: undefined,
  train: undefined,
  seeds: undefined,
  device: undefined,
};

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder, threads: 150 });
  // A class that nothing in the text gives away.
  let seen = 0;
  const noisy = workspace
    .read('data/debates.csv')
    .replace(/\bsupport\b/g, (label) => (seen++ % 4 === 0 ? 'other' : label));
  workspace.write('data/debates.csv', noisy);
});

describe.each(['holdout', 'cross-validation'])('under %s', (protocol) => {
  test("the report's threshold is the one by which predict and an export flag, and one out of reach flags nothing", async () => {
    const operatingPoints = [
      { label: 'counter', recall: 90 },
      { label: 'other', precision: 100 },
    ];
    const systems = [{ name: 'letters', model: 'ngram', grid: { c: [1] }, protocol }];
    workspace.writePipeline(protocol, { ...PIPELINE, ngram: false, systems, operatingPoints });
    await workspace.run(protocol);
    const [counter, other] = (await workspace.results(protocol)).byClass!.operatingPoints;
    expect(counter!.validation!.recall).toBeGreaterThanOrEqual(90);
    expect(other).toMatchObject({ threshold: null, test: null });
    const page = workspace.read(`artifacts/${protocol}/report/index.html`);
    for (const words of [
      '90% recall',
      'a precision of 100% on validation',
      'How often a probability comes true',
    ])
      expect(page).toContain(words);

    const { stdout, stderr } = await workspace.threadwise('predict', protocol, '--json');
    expect(stderr).toContain('so it is not flagged');
    const predictions = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as Prediction);
    const flagged = new Set(predictions.flatMap(({ id, flags }) => (flags!.join() === 'counter' ? id : [])));
    const tested = await readParquet(
      workspace.path('artifacts', protocol, 'ingest/items.test.parquet'),
      ITEMS,
    );
    const caught = tested.filter(({ id }) => flagged.has(id));
    expect(caught).toHaveLength(counter!.test!.flagged);
    expect((100 * caught.filter(({ label }) => label === 'counter').length) / caught.length).toBeCloseTo(
      counter!.test!.precision!.value,
      8,
    );

    await workspace.threadwise('export', protocol, `models/${protocol}`);
    const [header, ...rows] = (
      await workspace.threadwise('predict', `models/${protocol}`, 'data/debates.csv')
    ).stdout
      .trim()
      .split('\n');
    expect(header).toBe('id,label,p_counter,p_other,p_support,flag_counter');
    expect(rows.filter((row) => row.endsWith(',1'))).toHaveLength(flagged.size);
  });
});

test.each([
  [{ label: 'conter', recall: 90 }, 'Did you mean "counter"'],
  [{ label: 'counter', precision: 0.9 }, 'a percentage, such as 90'],
  [{ label: 'counter' }, 'either precision or recall'],
])('%j is refused before anything is trained', async (point, words) => {
  workspace.writePipeline('wrong', { ...PIPELINE, operatingPoints: [point] });
  const { code, stderr } = await workspace.threadwise('run', 'wrong');
  expect([code, stderr.includes('Running train'), stderr]).toEqual([
    2,
    false,
    expect.stringContaining(words),
  ]);
});
