import { type ClassResults, type DataSettings, metricName } from '@threadwise/contracts';
import { type BatchScores, scoreBatch, testOperatingPoints } from '@threadwise/evaluate';
import {
  judgeBatch,
  type JudgedBatch,
  openClassifier,
  readNewData,
  type ReadOptions,
} from '@threadwise/inference';
import { readLabelledThreads } from '@threadwise/ingest';
import { whyUnreached } from '@threadwise/labels';
import { quoteAll } from '@threadwise/readers';
import { aligned } from './aligned.ts';
import { type DataFlags, settingsOfFlags } from './data-flags.ts';
import { display, printable, printResult } from './display.ts';
import { findModel, type LoadOptions, pathOrSettings } from './find-model.ts';

export type ScoreOptions = LoadOptions & Omit<ReadOptions, 'unlabelled'>;

export interface Scored extends BatchScores, Omit<JudgedBatch, 'items'> {
  system: string;
  /** What `score` is: macroF1, jss or targetF1. */
  metric: string;
  /** The same on the pipeline's test items. */
  testScore: number;
  /** Those of the model, each with what it gives on this batch as its `test`. */
  operatingPoints: ClassResults['operatingPoints'];
}

/** A model's scores on newly labelled messages: a path, or the keys of a pipeline's `data:`. */
export async function score(
  nameOrFolder: string,
  data: string | DataSettings,
  options: ScoreOptions = {},
): Promise<Scored> {
  const saved = await findModel(nameOrFolder, options);
  const batch = await readNewData(saved, data, options, readLabelledThreads);
  const classifier = await openClassifier(saved, options);
  const { items, ...counts } = await judgeBatch(saved, classifier, batch).finally(classifier.release);
  const { system, scores, operatingPoints = [] } = saved.description;
  return {
    system,
    metric: scores.metric,
    testScore: scores.test,
    ...counts,
    ...scoreBatch(saved.space.labelling, items),
    operatingPoints: testOperatingPoints(saved.space.labelling, operatingPoints, items),
  };
}

export async function printScore(
  model: string,
  data: string,
  options: ScoreOptions & DataFlags & { json?: boolean },
): Promise<void> {
  const scored = await score(model, pathOrSettings(data), {
    ...options,
    settings: settingsOfFlags({ ...options, subset: undefined }),
    log: (line) => display.print(printable(line)),
  });
  const { system, metric, items, threads, interval, trainedOn, skipped, unknownLabels } = scored;
  if (trainedOn === null)
    display.warn(
      'This model does not know its training items, so any that are in the batch flatter it. Run and export it again.',
    );
  if (unknownLabels.length > 0)
    display.warn(
      printable(
        `The model never gives ${quoteAll(unknownLabels)}, so it is wrong on those. Check their spelling.`,
      ),
    );
  const absent = scored.classes.filter(({ items }) => items === 0).map(({ name }) => name);
  if (absent.length > 0)
    display.warn(
      printable(
        `No message has ${quoteAll(absent)}, whose F1 is therefore 0. That lowers any mean of F1, whatever the model.`,
      ),
    );
  if (options.json) return printResult(JSON.stringify(scored));

  const shown = (value: number | null) => value?.toFixed(1) ?? '';

  const range = interval
    ? `95% interval ${shown(interval.low)} to ${shown(interval.high)}`
    : 'too few threads for an interval';
  const rows = scored.classes.map((one) => [
    printable(one.name),
    String(one.items),
    ...[one.precision, one.recall, one.f1, one.averagePrecision, one.rocAuc].map(shown),
  ]);
  await printResult(
    [
      `On ${items} messages in ${threads} threads, ${printable(system)} has a ${metricName(metric)} of ${shown(scored.score)} (${range}). On its test items it had ${shown(scored.testScore)}.`,
      ...(trainedOn ? [`Set aside, since it was trained or chosen on them: ${trainedOn}.`] : []),
      ...(skipped > 0
        ? [`Labelled messages that it does not classify, such as those that start a thread: ${skipped}.`]
        : []),
      ...scored.operatingPoints.flatMap(describeFlags),
      '',
      ...aligned([
        ['class', 'messages', 'precision', 'recall', 'F1', 'average precision', 'ROC AUC'],
        ...rows,
      ]),
    ].join('\n'),
  );
}

function describeFlags(point: Scored['operatingPoints'][number]): string[] {
  const { label, measure, wanted, test } = point;
  if (!test) return [printable(whyUnreached(point))];
  const found = (['precision', 'recall'] as const).flatMap((name) => {
    const [value, low, high] = test[name]
      ? [test[name].value, test[name].low, test[name].high].map((x) => x.toFixed(1))
      : [];
    return value === undefined ? [] : `, ${name} ${value} (${low!} to ${high!})`;
  });
  return [
    printable(
      `The threshold for "${label}" at ${wanted}% ${measure} flags ${test.flagged}${found.join('')}.`,
    ),
  ];
}
