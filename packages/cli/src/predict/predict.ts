import { once } from 'node:events';
import { extname, format, parse } from 'node:path';
import { type DataSettings, SCORE_NAMES, UserError } from '@threadwise/contracts';
import {
  chooseSomeItems,
  type FileOptions,
  labelRule,
  openClassifier,
  readNewData,
  type RunChoice,
  type RuntimeOptions,
  type SavedModel,
  type Skipped,
  warningsOf,
} from '@threadwise/inference';
import { HAS_A_LABEL } from '@threadwise/ingest';
import { groupBy } from '@threadwise/lists';
import { replaceFile } from '@threadwise/store';
import { type DataFlags, settingsOfFlags } from '../data-flags.ts';
import { display, printable, printResult } from '../display.ts';
import { findModel, pathOrSettings } from '../find-model.ts';
import { csvLines, jsonLines, writerFor, writeSkipped } from './prediction-files.ts';
import { protectInputs } from './protect-inputs.ts';

interface PredictOptions extends RunChoice, FileOptions, RuntimeOptions, DataFlags {
  out?: string;
  json?: boolean;
}

export async function predict(
  model: string,
  data: string | undefined,
  options: PredictOptions,
): Promise<void> {
  const { out } = options;
  const write = out === undefined ? null : writerFor(out);
  if (options.json && out !== undefined && extname(out).toLowerCase() !== '.jsonl')
    throw new UserError(
      `--json asks for JSON Lines, but --out for ${out}. Leave out --json, or end the name in .jsonl.`,
    );
  const saved = await findModel(model, options);
  const newData = await readNewData(saved, dataToLabel(saved, data), {
    ...options,
    settings: settingsOfFlags({ ...options, subset: undefined }),
  });
  if (out !== undefined) await protectInputs([out, skippedFile(out)], newData.files, saved.trainingData);
  display.print(printable(`Using ${describeModel(saved)}`));
  for (const warning of warningsOf(saved)) display.warn(printable(warning));
  for (const { count, rule } of newData.threads.repairs)
    display.print(printable(`Repaired (${count}): ${rule}`));
  chooseSomeItems(saved.description, newData);

  const log = (line: string) => display.print(printable(`predict: ${line}`));
  const { labels, classify, release } = await openClassifier(saved, { ...options, log }, (progress) =>
    display.progress('predict', progress),
  );
  const { predictions, skipped, keys } = classify(newData, options);
  const flags = saved.description.operatingPoints?.flatMap(({ label, threshold }) =>
    threshold === null ? [] : label,
  );
  const columns = { keys, labels, flags, text: options.text ?? false };
  if (write) {
    await replaceFile(out!, (temporary) => write(temporary, columns, predictions));
    await replaceFile(skippedFile(out!), (temporary) => writeSkipped(temporary, keys, skipped));
  } else {
    for await (const line of options.json ? jsonLines(predictions) : csvLines(columns, predictions)) {
      if (process.stdout.isTTY) await printResult(printable(line));
      else if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
    }
  }
  await release();

  display.clear();
  display.print(labelRule(saved.space));
  for (const [reason, messages] of groupBy(skipped, ({ reason }) => reason)) {
    const ids = write || reason === HAS_A_LABEL ? '' : ` Ids: ${messages.map(idAndPlace).join(', ')}`;
    display.print(printable(`No prediction (${messages.length}): ${reason}${ids}`));
  }
  if (write) display.print(`Wrote ${out!}, and the messages without a prediction to ${skippedFile(out!)}`);
}

function dataToLabel({ trainingData }: SavedModel, data: string | undefined): string | DataSettings {
  if (data === undefined) {
    if (trainingData) return trainingData;
    throw new UserError('A model folder holds no data. Name the file to label after it.');
  }
  return pathOrSettings(data);
}

function skippedFile(out: string): string {
  return format({ ...parse(out), base: undefined, ext: '.skipped.csv' });
}

function idAndPlace({ id, file, row }: Skipped): string {
  return row === undefined ? id : `${id} (${file === undefined ? '' : `${file}, `}row ${row})`;
}

function describeModel({ description, space }: SavedModel): string {
  const { pipeline, system, subset, kind, seeds, scores, synthetic } = description;
  const isMean = seeds.length > 1 && kind !== 'encoder';
  return [
    `the system ${system} of ${pipeline}`,
    subset !== null && `subset ${subset}`,
    seeds.length > 0 && `${seeds.length > 1 ? 'seeds' : 'seed'} ${seeds.join(' + ')}`,
    `${isMean ? 'mean ' : ''}validation ${SCORE_NAMES[space.labelling.task]} ${scores.validation.toFixed(1)}`,
    synthetic && 'trained on synthetic data',
  ]
    .filter(Boolean)
    .join(', ');
}
