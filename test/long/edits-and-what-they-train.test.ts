import { beforeAll, expect, test } from 'vitest';
import { copyCheckout } from '../support/checkout.ts';
import { createExperiment, type Edit, type Experiment } from '../support/edits.ts';
import { resultBytes, runThroughNx, trainings } from '../support/results.ts';
import { lastingFolders } from '../support/scratch-folder.ts';

const [TIMES, AUTHORS] = ['train/tc-t/seed-100', 'train/tc-u/seed-100'];

// The rows build on each other, in one workspace. Its data starts git-ignored, and later lies elsewhere.
const newFolder = lastingFolders();
let experiment: Experiment;

beforeAll(async () => {
  const checkout = copyCheckout(newFolder());
  experiment = await createExperiment({ inputs: ['tc+t', 'tc+u'], checkout, newFolder });
  expect(trainings(await runThroughNx(experiment.workspace, 'small'))).toEqual([TIMES, AUTHORS]);
}, 900_000);

async function runAfter(...edits: Edit[]): Promise<string[]> {
  for (const edit of edits) await experiment.edits[edit]();
  return runThroughNx(experiment.workspace, 'small');
}

test('an unchanged pipeline runs no task', async () => {
  expect(await runAfter('nothing')).toEqual([]);
});

test('a touched and renamed data file, an edited nx.json and a comment in the source run no task', async () => {
  expect(
    await runAfter(
      'a touched data file',
      'a renamed data file',
      'an edited nx.json',
      'a comment in the source',
    ),
  ).toEqual([]);
});

test("reordered rows, renamed authors and the loss of Nx's cache are only ingested", async () => {
  // The report names the data's digest.
  expect(await runAfter('reordered rows', 'every author renamed', "Nx's cache deleted")).toEqual([
    'ingest',
    'report',
  ]);
});

test("a test item's label and text train nothing, and are predicted again", async () => {
  const ran = await runAfter("a test item's label", "a test item's text");
  expect(trainings(ran)).toEqual([]);
  expect(ran).toEqual(expect.arrayContaining(['predict/tc-t/seed-100', 'predict/tc-u/seed-100', 'evaluate']));
});

test("the report's settings and code make only the report again", async () => {
  expect(await runAfter("the report's settings", "the report's code")).toEqual(['report']);
  const page = experiment.workspace.read('artifacts/small/report/index.html');
  expect(page).toContain('<!-- edited -->');
  expect(page).toContain(experiment.pipeline.report.title);
});

test('a training label, in git-ignored data, trains everything', async () => {
  expect(trainings(await runAfter('a training label'))).toEqual([TIMES, AUTHORS]);
});

test("a training message's time, outside the workspace, trains the +t input", async () => {
  expect(await runAfter('data moved out of the workspace')).toEqual([]);
  expect(trainings(await runAfter("a training message's time"))).toEqual([TIMES]);
});

test('who wrote a training message, behind a link, trains the +u input', async () => {
  expect(await runAfter('data moved behind a link')).toEqual([]);
  expect(trainings(await runAfter('who wrote a training message'))).toEqual([AUTHORS]);
});

test.each<Edit>(['the training code', "the encoder's weights"])(
  'an edit to %s trains everything, and featurises nothing',
  async (edit) => {
    const ran = await runAfter(edit);
    expect(trainings(ran)).toEqual([TIMES, AUTHORS]);
    expect(ran.filter((id) => /^(ingest|tokenise|featurise)/.test(id))).toEqual([]);
  },
);

test('one more seed and one more input train only the new runs', async () => {
  expect(trainings(await runAfter('one more seed', 'one more input'))).toEqual([
    'train/single/seed-100',
    'train/single/seed-200',
    'train/tc-t/seed-200',
    'train/tc-u/seed-200',
  ]);
});

test('after all these edits, the results are those of a run from nothing', async () => {
  expect(resultBytes(experiment.workspace, 'small')).toEqual(await experiment.bytesFromNothing());
});
