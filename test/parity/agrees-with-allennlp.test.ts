/** AllenNLP's tiny ELMo and its expected outputs: test_fixtures/elmo in its repository. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { usableDevices } from '@threadwise/autograd';
import { type ConfigOf, SILENT } from '@threadwise/contracts';
import { createRenderer } from '@threadwise/featurise';
import { resolveEncoder } from '@threadwise/hub';
import { embedSequences, openElmo, withRuntime, wordsOf } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { forestOf } from '../support/forests.ts';
import { errors } from '../support/reference-runs.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { createWorkspace } from '../support/workspace.ts';

const ELMO = join(process.env.THREADWISE_TEST_DATA ?? '', '../vectors/elmo');

describe.runIf(process.env.THREADWISE_TEST_DATA && existsSync(ELMO))('ELMo', async () => {
  const cache = () => vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
  afterEach(() => vi.unstubAllEnvs());

  test.each(await usableDevices())("on %s has AllenNLP's top layer, to 1e-5", async (device) => {
    cache();
    const files = await resolveEncoder(ELMO, { base: '.' });
    const config = (await readEncoderConfig(files.config)) as ConfigOf<'elmo'>;
    const { layers } = await openElmo(config, files.weights, { device });
    const { File, ready } = await import('h5wasm/node');
    await ready;
    const P = config.lstm.projection_dim;
    const streams = JSON.parse(readFileSync(join(ELMO, 'sentences.json'), 'utf8')) as string[][];
    for (const [s, texts] of streams.entries()) {
      // AllenNLP carries each direction's state from one sentence to the next, as if they were one long one.
      const sentences = texts.map((text) => wordsOf(text.trim().split(/\s+/)));
      const [forward, backward] = (await layers([sentences.flat(), sentences.toReversed().flat()])).map(
        (all) => all.at(-1)!,
      );
      const file = new File(join(ELMO, `lm_embeddings_${s}.hdf5`), 'r');
      sentences.forEach(({ length }, i) => {
        const { value } = file.get(String(i)) as { value: Float32Array };
        const found = [
          ...forward!
            .splice(0, length)
            .slice(1, -1)
            .flatMap((word) => word.slice(0, P)),
          ...backward!
            .splice(-length)
            .slice(1, -1)
            .flatMap((word) => word.slice(P)),
        ];
        expect(found).toHaveLength(value.length);
        expect(Math.max(...errors(found, value))).toBeLessThan(1e-5);
      });
      file.close();
    }
  });

  test("gives a text the mean of its words' layers, whatever is beside it", async () => {
    cache();
    const files = await resolveEncoder(ELMO, { base: '.' });
    const config = (await readEncoderConfig(files.config)) as ConfigOf<'elmo'>;
    const render = await createRenderer(files, { input: 'single', control: null, maxTokens: 512 });
    const texts = ['Naïve, no?', 'A much longer text than that one', ''];
    const rendered = await render(
      forestOf(texts.map((text, i) => ({ id: `p${i}`, text, label: 'any' }))),
      'test',
    );
    const vectors = await withRuntime(SILENT, (runtime) =>
      embedSequences(
        files,
        Array.from(rendered, ({ tokens }) => tokens),
        runtime,
      ),
    );
    const [layers] = await (
      await openElmo(config, files.weights, SILENT)
    ).layers([wordsOf(['naïve', ',', 'no', '?'])]);
    const rows = layers!.flatMap((words) => [1, 2, 3, 4].map((word) => words[word]!));
    const expected = rows[0]!.map((_, unit) => rows.reduce((total, row) => total + row[unit]!, 0) / 12);
    expect(Math.max(...errors(vectors[0]!, expected))).toBeLessThan(1e-6);
    expect(vectors[2]).toEqual(new Float32Array(32));
  });

  test('is a frozen encoder for an MTL net, which predicts alike once exported, and is never fine-tuned', async () => {
    const workspace = await createWorkspace({ threads: 20 });
    workspace.writePipeline('elmo', {
      inputs: [],
      systems: [{ name: 'mtl', model: 'mtl' }],
      encoder: ELMO,
      crossValidation: { folds: 2 },
    });
    await workspace.run('elmo');
    await workspace.threadwise('export', 'elmo', 'model');
    const predicted = async (model: string) =>
      (await workspace.threadwise('predict', model, 'data/debates.csv')).stdout;
    const labels = await predicted('elmo');
    expect(new Set(labels.split('\n').map((line) => line.split(',')[2])).size).toBeGreaterThan(20);
    expect(await predicted('model')).toBe(labels);

    workspace.writePipeline('tuned', { encoder: ELMO });
    expect((await workspace.threadwise('run', 'tuned')).stderr).toContain('ELMo cannot be fine-tuned');
  });
});
