import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encoderConfigSchema } from '@threadwise/contracts';
import { randomEncoder, writeSafetensors } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { errorOfReal } from '../support/real-logits.ts';
import { createWorkspace } from '../support/workspace.ts';

const FAMILIES = ['electra', 'distilbert', 'mpnet', 'modernbert', 'deberta-v2', 'deberta-v3'];

test.each(FAMILIES)(
  '%s trains whole and with int8 adapters, and an export predicts as the pipeline does',
  async (family) => {
    const workspace = await createWorkspace({ threads: 20 });
    const { vocab_size } = await readEncoderConfig(workspace.path('encoder/config.json'));
    const tiny = JSON.parse(
      readFileSync(join(import.meta.dirname, '../reference/training', family, 'config.json'), 'utf8'),
    ) as object;
    const config = { ...tiny, vocab_size, max_position_embeddings: 128 };
    workspace.write('encoder/config.json', JSON.stringify(config));
    await writeSafetensors(
      workspace.path('encoder/model.safetensors'),
      randomEncoder(encoderConfigSchema.parse(config), 1),
    );
    workspace.writePipeline('family', {
      inputs: [],
      train: { maxEpochs: 1, encoderDropout: 0.1 },
      systems: [
        { name: 'whole', input: 'tc+u+t', train: { pooling: 'mean' } },
        { name: 'adapted', input: 'tc+u', train: { adapter: { rank: 2 }, precision: 'int8' } },
      ],
    });
    await workspace.run('family');
    for (const system of ['whole', 'adapted']) {
      expect((await workspace.threadwise('export', 'family', system, '--system', system)).code).toBe(0);
      const { stdout } = await workspace.threadwise('predict', system, 'data/debates.csv');
      expect(stdout.split('\n').length).toBeGreaterThan(50);
      expect(stdout).toBe(
        (await workspace.threadwise('predict', 'family', 'data/debates.csv', '--system', system)).stdout,
      );
    }
  },
);

test.each([
  'answerdotai/ModernBERT-base',
  'distilbert/distilbert-base-uncased',
  'sentence-transformers/all-mpnet-base-v2',
])('the real %s has the logits of transformers', async (name) => {
  expect(await errorOfReal(name, 'cpu')).toBeLessThan(1e-3);
});
