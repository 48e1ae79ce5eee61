import { join } from 'node:path';
import { type Labelling, type LabelSpace, MULTILABEL, REDUCTIONS, SINGLE_LABEL } from '@threadwise/contracts';
import { decide, labelSpace } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { fasttext } from '../kinds/fasttext.ts';
import { logistic } from '../kinds/logistic.ts';
import { ngram } from '../kinds/ngram.ts';
import { fitAll, predictWith } from '../kinds/testing.ts';
import type { ModelKind } from '../model-kind.ts';

const TWO_TARGETS: Labelling = { task: 'multi-target', targets: ['left', 'right'] };
const FASTTEXT = { dimension: 300, wordNgrams: 2, epochs: 500, learningRate: 0.5 };
const TEXTS = ['tram fare', '__proto__ bridge', 'constructor river', 'school vote'].map(codePoints);

const MODELS: [string, ModelKind, object][] = [
  ['L1 logistic regression', logistic, { penalty: 'l1', c: 10 }],
  ['L2 logistic regression', logistic, { penalty: 'l2', c: 10 }],
  ['fastText with words', fasttext, { ...FASTTEXT, wordNgrams: 1 }],
  ['fastText with bigrams', fasttext, FASTTEXT],
  ['the n-gram model', ngram, { c: 100 }],
];

const CASES: [string, Labelling, string[]][] = [
  ['two classes', SINGLE_LABEL, ['b', 'd', 'd', 'b']],
  ['three classes', SINGLE_LABEL, ['f', 'b', 'd', 'b']],
  ['one class', SINGLE_LABEL, ['b', 'b', 'b', 'b']],
  ['an empty set, and a label seen once', MULTILABEL, ['["b"]', '[]', '["b","d"]', '["f"]']],
  ['a label that is always on', MULTILABEL, ['["b"]', '["b","d"]', '["b","d"]', '["b"]']],
  ['only empty sets', MULTILABEL, ['[]', '[]', '[]', '[]']],
  ['two targets', TWO_TARGETS, ['["b","d"]', '["d","d"]', '["f","b"]', '["b","b"]']],
  ['a target with one class', TWO_TARGETS, ['["b","d"]', '["b","d"]', '["b","f"]', '["b","b"]']],
];

/** Labels of other folds, which sort before, between and after those of the cases. */
const UNSEEN: Record<Labelling['task'], string[]> = {
  'single-label': ['a', 'c', 'z'],
  multilabel: ['["a","c"]', '["z"]'],
  'multi-target': ['["a","c"]', '["z","a"]'],
};

describe.each(MODELS)('%s', (_, kind, settings) => {
  const fit = async (space: LabelSpace, labels: string[]) =>
    (await fitAll(kind, { space, train: { rows: TEXTS, labels }, seed: 0 }, [settings]))[0]!;
  const run = async (space: LabelSpace, labels: string[]) =>
    predictWith(kind, await fit(space, labels), TEXTS);

  it.each(CASES)('learns %s, whatever else the space holds', async (_, labelling, labels) => {
    for (const reduction of REDUCTIONS) {
      for (const others of [[], UNSEEN[labelling.task]]) {
        const space = labelSpace(labelling, reduction, [...labels, ...others]);
        const rows = await run(space, labels);
        expect(rows.map((row) => decide(space, row))).toEqual(labels);
        expect(rows.flat().filter((p) => !(p > 0 && p <= 1))).toEqual([]);
      }
    }
  });

  it('gives the same probabilities when the space gains a class that training lacks', async () => {
    const labels = ['b', 'd', 'd', 'd'];
    const [narrow, wide] = await inTurn([labels, [...labels, 'c']], (seen) =>
      run(labelSpace(SINGLE_LABEL, 'powerset', seen), labels),
    );
    expect(wide).toEqual(
      narrow!.map(([b, d]): unknown[] => [b!, 0, d!].map((p): unknown => expect.closeTo(p, 9))),
    );
  });

  it('loads as it was saved', async () => {
    const labels = ['["b"]', '[]', '["b","d"]', '["f"]'];
    const model = await fit(labelSpace(MULTILABEL, 'relevance', labels), labels);
    const folder = scratchFolder();
    await kind.save(model, folder);
    const files = { model: join(folder, 'model.json'), weights: join(folder, 'model.safetensors') };
    expect(await kind.load(files)).toEqual(model);
  });
});
