import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Labelling, type LabelSpace, MULTILABEL, REDUCTIONS, SINGLE_LABEL } from '@threadwise/contracts';
import { decide, labelSpace } from '@threadwise/labels';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readFastText, writeFastText } from '../fasttext/fasttext-file.ts';
import { fitFastText, predictFastText } from '../fasttext/fasttext.ts';
import { fitNgram, predictNgram } from '../ngram/ngram.ts';
import { readLogistic, writeLogistic } from './logistic-file.ts';
import { fitLogistic, predictLogistic } from './logistic.ts';

const TWO_TARGETS: Labelling = { task: 'multi-target', targets: ['left', 'right'] };
const FASTTEXT = { dimension: 300, wordNgrams: 2, epochs: 500, learningRate: 0.5 };
const TEXTS = ['tram fare', '__proto__ bridge', 'constructor river', 'school vote'].map(codePoints);

type Run = (space: LabelSpace, texts: Int32Array[], labels: string[]) => number[][];
const logistic =
  (penalty: 'l1' | 'l2'): Run =>
  (...data) =>
    predictLogistic(fitLogistic(...data, [{ penalty, c: 10 }])[0]!, TEXTS);
const MODELS: [string, Run][] = [
  ['L1 logistic regression', logistic('l1')],
  ['L2 logistic regression', logistic('l2')],
  ['fastText', (...data) => predictFastText(fitFastText(...data, FASTTEXT, 0), TEXTS)],
  ['the n-gram model', (...data) => predictNgram(fitNgram(...data, [100])[0]!, TEXTS)],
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

describe.each(MODELS)('%s', (_, run) => {
  it.each(CASES)('learns %s, whatever else the space holds', (_, labelling, labels) => {
    for (const reduction of REDUCTIONS) {
      for (const others of [[], UNSEEN[labelling.task]]) {
        const space = labelSpace(labelling, reduction, [...labels, ...others]);
        const rows = run(space, TEXTS, labels);
        expect(rows.map((row) => decide(space, row))).toEqual(labels);
        expect(rows.flat().filter((p) => !(p > 0 && p <= 1))).toEqual([]);
      }
    }
  });

  it('gives the same probabilities when the space gains a class that training lacks', () => {
    const labels = ['b', 'd', 'd', 'd'];
    const [narrow, wide] = [labels, [...labels, 'c']].map((seen) =>
      run(labelSpace(SINGLE_LABEL, 'powerset', seen), TEXTS, labels),
    );
    expect(wide).toEqual(
      narrow!.map(([b, d]): unknown[] => [b!, 0, d!].map((p): unknown => expect.closeTo(p, 9))),
    );
  });
});

describe('a saved model', () => {
  const labels = ['["b"]', '[]', '["b","d"]', '["f"]'];
  const space = labelSpace(MULTILABEL, 'relevance', labels);

  async function emptyFolder() {
    const folder = await mkdtemp(join(tmpdir(), 'linear-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    return { folder, model: join(folder, 'model.json'), weights: join(folder, 'model.safetensors') };
  }

  it('of logistic regression loads as it was', async () => {
    const files = await emptyFolder();
    const [model] = fitLogistic(space, TEXTS, labels, [{ penalty: 'l1', c: 10 }]);
    await writeLogistic(files.folder, model!);
    expect(await readLogistic(files)).toEqual(model);
  });

  it.each([1, 2])('of fastText with %d-grams loads as it was', async (wordNgrams) => {
    const files = await emptyFolder();
    const model = fitFastText(space, TEXTS, labels, { ...FASTTEXT, wordNgrams }, 0);
    await writeFastText(files.folder, model);
    expect(await readFastText(files)).toEqual(model);
  });
});
