import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { extname, format, parse } from 'node:path';
import { type DataSettings, UserError } from '@threadwise/contracts';
import {
  caveatOf,
  chooseSomeItems,
  type FileOptions,
  labelRule,
  openClassifier,
  readNewData,
  type RunChoice,
  type RuntimeOptions,
  type SavedModel,
  type Skipped,
} from '@threadwise/inference';
import { findWorkspace, loadPipeline, pipelineNames } from '@threadwise/pipeline';
import { replaceFile } from '@threadwise/store';
import { display } from '../display.ts';
import { findModel } from '../find-model.ts';
import { printable, printResult } from '../output.ts';
import { describeModel } from './describe-model.ts';
import { csvLines, jsonLines, writerFor, writeSkipped } from './prediction-files.ts';
import { protectInputs } from './protect-inputs.ts';

interface PredictOptions extends RunChoice, FileOptions, RuntimeOptions {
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
  const newData = await readNewData(saved, dataToLabel(saved, data), options);
  if (out !== undefined) await protectInputs([out, skippedFile(out)], newData.files, saved.trainingData);
  display.print(printable(`Using ${describeModel(saved)}`));
  const caveat = caveatOf(saved);
  if (caveat !== null) display.warn(printable(caveat));
  for (const { count, rule } of newData.threads.repairs)
    display.print(printable(`Repaired (${count}): ${rule}`));
  chooseSomeItems(saved.description, newData);

  const log = (line: string) => display.print(printable(`predict: ${line}`));
  const { labels, classify, release } = await openClassifier(saved, { ...options, log }, (progress) =>
    display.progress('predict', progress),
  );
  const { predictions, skipped, keys } = classify(newData, options);
  const columns = { keys, labels, text: options.text ?? false };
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
  for (const [reason, ids] of byReason(skipped)) {
    display.print(
      printable(`No prediction (${ids.length}): ${reason}${write ? '' : ` Ids: ${ids.join(', ')}`}`),
    );
  }
  if (write) display.print(`Wrote ${out!}, and the messages without a prediction to ${skippedFile(out!)}`);
}

function dataToLabel({ trainingData }: SavedModel, data: string | undefined): string | DataSettings {
  if (data === undefined) {
    if (trainingData) return trainingData;
    throw new UserError('A model folder holds no data. Name the file to label after it.');
  }
  const root = findWorkspace('.');
  return !existsSync(data) && pipelineNames(root).includes(data) ? loadPipeline(root, data).data : data;
}

function skippedFile(out: string): string {
  return format({ ...parse(out), base: undefined, ext: '.skipped.csv' });
}

function byReason(skipped: readonly Skipped[]): Map<string, string[]> {
  const groups = new Map(skipped.map(({ reason }) => [reason, [] as string[]]));
  for (const { id, file, row, reason } of skipped) {
    const place = `${file === undefined ? '' : `${file}, `}row ${String(row)}`;
    groups.get(reason)!.push(row === undefined ? id : `${id} (${place})`);
  }
  return groups;
}
