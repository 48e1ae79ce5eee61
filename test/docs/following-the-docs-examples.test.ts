import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPipeline } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { CHECKOUT } from '../support/checkout.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

const ON_LABEL_SETS = ['method.md', 'multilabel.md'];

const EXAMPLES = readdirSync(join(CHECKOUT, 'docs'))
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    Array.from(
      readFileSync(join(CHECKOUT, 'docs', page), 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm),
      ([, text]) => [page, text!] as const,
    ),
  );

/** What an example that is a part of a file leaves out. */
function completed(page: string, example: object): object {
  const data = { path: 'data/forum.csv' };
  if ('split' in example) return { data: { ...data, ...example } };
  if ('extends' in example) return example;
  if (page === 'multilabel.md' && !('systems' in example)) return { extends: 'mftc', ...example };
  return { data, ...example };
}

test.each(EXAMPLES)('%s: every setting of %j is valid and has an effect', (page, text) => {
  const root = scratchFolder();
  cpSync(join(CHECKOUT, 'pipelines'), join(root, 'pipelines'), { recursive: true });
  writeFileSync(join(root, 'pipelines/example.yaml'), stringify(completed(page, parse(text) as object)));
  const task = ON_LABEL_SETS.includes(page) ? 'multilabel' : 'single-label';
  expect(loadPipeline(root, 'example').idleOn![task]).toEqual([]);
});
