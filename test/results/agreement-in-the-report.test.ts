import { expect, test } from 'vitest';
import { taggedTexts } from '../support/label-sets.ts';
import { createWorkspace } from '../support/workspace.ts';

test("the annotators' agreement stands beside the model, and the model keeps none of their names", async () => {
  const workspace = await createWorkspace({ threads: 1 });
  const rows = taggedTexts(80).map(
    ({ id, text, tags: [tag] }, n) =>
      `${id},${text},t${tag!},t${tag!},t${n % 3 ? tag! : (tag! + 1) % 3},${['train', 'train', 'validation', 'test'][n % 4]!}`,
  );
  workspace.write(
    'data/votes.csv',
    ['id,text,first_rater,second_rater,third_rater,split', ...rows].join('\n'),
  );
  const data = {
    path: 'data/votes.csv',
    scoreOn: 'all',
    votes: true,
    columns: { label: ['first_rater', 'second_rater', 'third_rater'] },
  };
  workspace.write('pipelines/votes.yaml', JSON.stringify({ data, inputs: [] }));
  await workspace.run('votes');
  await workspace.threadwise('export', 'votes', 'model');

  const { alpha, test: tested } = (await workspace.results('votes')).data.agreement!;
  expect(workspace.read('artifacts/votes/report/index.html')).toContain(
    `alpha is ${alpha!.toFixed(2)}. On 20 test items, one annotator has a macro-F1 of ${tested!.annotatorScore.toFixed(1)}`,
  );
  expect(workspace.read('model/threadwise.json')).not.toContain('_rater');
});
