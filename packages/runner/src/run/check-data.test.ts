import { type DataSummary, pipelineFileSchema } from '@threadwise/contracts';
import { buildGraph } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { inputWarnings } from './check-data.ts';

const HINT = 'If the table has such a column, name it in data.columns.author.';

test.each([
  [{}, [`The data has no authors, so the inputs that need them are left out. ${HINT}`]],
  [
    { inputs: ['tc+u'] },
    [`The input tc+u needs authors, and the data has none. Remove it from the pipeline file. ${HINT}`],
  ],
  [{ inputs: ['tc+t'] }, []],
  [{ systems: [{ name: 'lr', model: 'logistic' }] }, []],
])('a lacking feature is named, with the key for its column, only if %j needs it', (keys, warnings) => {
  const file = pipelineFileSchema.parse({ data: { path: '/forum.csv' }, ...keys });
  const summary = { layout: 'table', features: ['replies', 'times'] } as DataSummary;
  expect(inputWarnings(buildGraph({ ...file, root: '/', name: 'a' }), summary)).toEqual(warnings);
});
