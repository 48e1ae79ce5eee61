/** Our fastText against the `fasttext` program, on the same 80/20 splits:  tsx bench/fasttext.ts <Brexit corpus> */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Forest, type LabelSpace, REDUCTIONS, SILENT } from '@threadwise/contracts';
import { readData } from '@threadwise/ingest';
import { decide, joinLabel, labelParts, labelSpace, taskScore } from '@threadwise/labels';
import { type FastTextSettings, kindNamed, nistTokens, openRuntime } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { locateData } from '@threadwise/readers';
import { codePoints } from '@threadwise/tables';
import * as z from 'zod';

/** With its default of 2,000,000, the program would spend its time on writing gigabytes of unused vectors. */
const THEIR_BUCKETS = 100_000;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { splits: { type: 'string', default: '3' }, dimension: { type: 'string', default: '300' } },
});
const count = z.coerce.number().int().positive();
const path = z.string('Name the file of the Brexit Blog Corpus.').parse(positionals[0]);

const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

interface Examples {
  texts: Int32Array[];
  labels: string[];
}

interface Timed {
  predicted: string[];
  seconds: number;
}

/** Trains and predicts, and counts the CPU time of both. */
type Contender = (
  space: LabelSpace,
  train: Examples,
  queries: Int32Array[],
  settings: FastTextSettings,
) => Timed | Promise<Timed>;

const ours: Contender = async (space, { texts, labels }, queries, settings) => {
  const start = process.cpuUsage();
  const [kind, runtime] = [kindNamed('fasttext'), openRuntime(SILENT)];
  let predicted: string[] = [];
  for await (const { model } of kind.fit(
    { space, train: { rows: texts, labels }, seed: 0 },
    [settings],
    runtime,
  ))
    predicted = (await kind.predict(model, queries, runtime)).map((row) => decide(space, row));
  const { user, system } = process.cpuUsage(start);
  return { predicted, seconds: (user + system) / 1e6 };
};

const theirs: Contender = (space, { texts, labels }, queries, settings) => {
  let seconds = 0;
  function classify(classes: number[]): number[] {
    const words = (text: Int32Array) => `${nistTokens(text).join(' ')}\n`;
    writeFileSync(
      join(scratch, 'train'),
      texts.map((text, i) => `__label__${classes[i]!} ${words(text)}`).join(''),
    );
    writeFileSync(join(scratch, 'queries'), queries.map(words).join(''));
    const script = `TIMEFORMAT='%U %S'; time {
      fasttext supervised -input train -output model -thread 1 -verbose 0 -bucket ${THEIR_BUCKETS} \\
        -dim ${settings.dimension} -wordNgrams ${settings.wordNgrams} -epoch ${settings.epochs} -lr ${settings.learningRate} &&
      fasttext predict model.bin queries; }`;
    const env = { PATH: process.env.PATH };
    const { status, stdout, stderr } = spawnSync('bash', ['--norc', '-c', script], {
      cwd: scratch,
      env,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(`fasttext failed:\n${stderr}`);
    for (const part of stderr.split(' ')) seconds += Number(part);
    return stdout.match(/\d+/g)!.map(Number);
  }

  if (space.kind !== 'labels') {
    const predicted = classify(labels.map((label) => labels.indexOf(label))).map((first) => labels[first]!);
    return { predicted, seconds };
  }
  const on = space.labels.map((name) =>
    classify(labels.map((label) => Number(labelParts(space.labelling, label).includes(name)))),
  );
  const namesOf = (query: number) => space.labels.filter((_, label) => on[label]![query] === 1);
  return { predicted: queries.map((_, query) => joinLabel(space.labelling, namesOf(query))), seconds };
};

/** Shuffled, since the program takes its texts in the file's order. */
function examplesOf({ messages, items }: Forest): Examples {
  const texts = new Map(messages.map(({ id, text }) => [id, codePoints(text)]));
  const shuffled = createRandom('bench').shuffle(items);
  return {
    texts: shuffled.map(({ message }) => texts.get(message)!),
    labels: shuffled.map(({ label }) => label),
  };
}

const draws = [];
for (let seed = 0; seed < count.parse(flags.splits); seed++) {
  const split = { method: 'stratified', shares: { train: 80, validation: 0, test: 20 }, seed } as const;
  const { splits, summary } = await readData(await locateData({ path, split }));
  draws.push({
    labelling: summary.labelling,
    train: examplesOf(splits.train),
    test: examplesOf(splits.test),
  });
}

console.log(`${cpus()[0]!.model}; means over ${draws.length} splits`);
for (const reduction of REDUCTIONS) {
  for (const wordNgrams of [1, 2]) {
    const settings = { dimension: count.parse(flags.dimension), wordNgrams, epochs: 100, learningRate: 0.1 };
    for (const [name, contender] of Object.entries({ ours, theirs })) {
      let [jss, cpu] = [0, 0];
      for (const { labelling, train, test } of draws) {
        const space = labelSpace(labelling, reduction, train.labels);
        const { predicted, seconds } = await contender(space, train, test.texts, settings);
        jss += taskScore(labelling, test.labels, predicted) / draws.length;
        cpu += seconds / draws.length;
      }
      console.log(
        `${reduction}, ${wordNgrams}-grams, ${name}: JSS ${jss.toFixed(1)}, ${cpu.toFixed(1)} s of CPU`,
      );
    }
  }
}
