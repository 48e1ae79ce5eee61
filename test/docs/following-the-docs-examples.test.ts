import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPipeline } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { CHECKOUT } from '../support/checkout.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

/** The manual's name for data whose labels are sets. */
const LABEL_SETS = 'data/comments.csv';

const EXAMPLES = readdirSync(join(CHECKOUT, 'docs'))
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    Array.from(
      readFileSync(join(CHECKOUT, 'docs', page), 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm),
      ([, text]) => [page, text!] as const,
    ),
  );

/** What an example that is a part of a file leaves out. */
function completed(example: object): object {
  const data = { path: 'data/forum.csv' };
  if ('split' in example) return { data: { ...data, ...example } };
  if ('extends' in example) return example;
  return { data, ...example };
}

test.each(EXAMPLES)('%s: every setting of %j is valid and has an effect', (_, text) => {
  const root = scratchFolder();
  cpSync(join(CHECKOUT, 'pipelines'), join(root, 'pipelines'), { recursive: true });
  writeFileSync(join(root, 'pipelines/example.yaml'), stringify(completed(parse(text) as object)));
  const task = text.includes(LABEL_SETS) ? 'multilabel' : 'single-label';
  expect(loadPipeline(root, 'example').idleOn![task]).toEqual([]);
});
