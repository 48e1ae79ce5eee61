import { readFileSync } from 'node:fs';
import { maxPositions } from '@threadwise/contracts';
import { readEncoderConfig } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';
import { createWorkspace, filesUnder } from '../support/workspace.ts';

test('encoders are told apart by their files, and the results name no path', async () => {
  const workspace = await createWorkspace({ threads: 20 });
  const { config } = await writeTinyEncoder(workspace.path('other/encoder'), { seed: 99 });
  workspace.writePipeline('small', {
    encoder: workspace.path('encoder'),
    maxTokens: 100_000,
    systems: [
      { name: 'same', input: 'tc', encoder: 'encoder/', maxTokens: 64 },
      { name: 'other', input: 'pair', encoder: './other/encoder' },
    ],
  });
  await workspace.run('small');

  const { systems, verdict } = await workspace.results('small');
  const limit = maxPositions(await readEncoderConfig(config));
  expect(systems.slice(2).map(({ encoder, settings }) => [encoder, settings.maxTokens])).toEqual([
    ['encoder', limit],
    ['encoder', 64],
    [expect.stringMatching(/^encoder \([0-9a-f]{8}\)$/), limit],
  ]);
  expect(verdict.context).toMatchObject({ system: 'same', against: 'pair', confounds: ['maxTokens'] });
  const shown = ['evaluate', 'report'].flatMap((stage) =>
    filesUnder(workspace.path('artifacts/small', stage)),
  );
  expect(shown.filter((file) => readFileSync(file, 'utf8').includes(workspace.root))).toEqual([]);
}, 300_000);
