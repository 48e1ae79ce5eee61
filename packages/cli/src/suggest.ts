import { type Message, type Progress, readsVectors, UserError } from '@threadwise/contracts';
import {
  chooseItems,
  fingerprintsOf,
  type MessageKey,
  messageKeys,
  openClassifier,
  readNewData,
} from '@threadwise/inference';
import { readTrainable } from '@threadwise/ingest';
import { type Candidate, chooseToLabel, marginOf } from '@threadwise/labels';
import { groupBy } from '@threadwise/lists';
import { display, printable, printResult } from './display.ts';
import { findInStore, type LoadOptions } from './find-model.ts';
import { BYTE_ORDER_MARK, csvLine } from './predict/prediction-files.ts';

/** The earlier messages that a row shows. */
const MOST_CONTEXT = 5;

export interface SuggestOptions extends LoadOptions {
  /** 100 by default. */
  count?: number;
  onProgress?: (progress: Progress) => void;
}

/** Texts are as masked for the model. */
export interface Suggestion extends MessageKey {
  text: string;
  /** The messages before it in its chain, oldest first: at most five. */
  context: string[];
  predicted: string;
  /** From 0, where the model cannot tell two answers apart, to 1. */
  margin: number;
}

/** The unlabelled messages of a pipeline's data that are most worth labelling, best first. */
export async function suggest(name: string, options: SuggestOptions = {}): Promise<Suggestion[]> {
  const saved = await findInStore(name, options);
  if (readsVectors(saved.description))
    throw new UserError(
      `The system ${saved.description.system} reads vectors made elsewhere. Choose another with --system.`,
    );
  const data = await readNewData(saved, saved.trainingData!, {}, readTrainable);
  const all = chooseItems(saved.description, data).forest;
  if (all.items.length === 0)
    throw new UserError(
      `${data.source} has no unlabelled message that the model can classify, outside the validation and test threads.`,
    );
  // Of a text that was pasted many times, one label is enough.
  const prints = fingerprintsOf(all);
  const forest = {
    ...all,
    items: Array.from(groupBy(all.items.keys(), (i) => prints[i]).values(), ([i]) => all.items[i!]!),
  };
  const messages = new Map<string | null, Message>(forest.messages.map((message) => [message.id, message]));
  const targets = new Map(forest.items.map(({ id, message }) => [id, messages.get(message)!]));

  const { labels, predict, release } = await openClassifier(saved, options, options.onProgress);
  const candidates: (Candidate & { id: string })[] = [];
  try {
    for await (const { id, label, probabilities } of predict(forest))
      candidates.push({
        id,
        label,
        thread: targets.get(id)!.thread,
        margin: marginOf(
          saved.space,
          labels.map((name) => probabilities[name]!),
        ),
      });
  } finally {
    await release();
  }

  const { forEachRow } = messageKeys(data);
  return chooseToLabel(candidates, options.count ?? 100).map((place) => {
    const { id, label, margin } = candidates[place]!;
    const context: string[] = [];
    let above = messages.get(targets.get(id)!.parent);
    for (; above && context.length < MOST_CONTEXT; above = messages.get(above.parent))
      context.unshift(above.text);
    return forEachRow({
      id,
      text: targets.get(id)!.text,
      context,
      predicted: label,
      margin,
    })[0]!;
  });
}

export async function printSuggestions(
  name: string,
  options: SuggestOptions & { json?: boolean },
): Promise<void> {
  const suggestions = await suggest(name, {
    ...options,
    log: (line) => display.print(printable(line)),
    onProgress: (progress) => display.progress('suggest', progress),
  });
  display.clear();
  const keys = (['id', 'file', 'row'] as const).filter((key) => key in suggestions[0]!);
  const rows = suggestions.map((one) => [
    ...keys.map((key) => one[key]!),
    one.context.join('\n\n'),
    one.text,
    '',
    one.predicted,
    one.margin,
  ]);
  const lines = options.json
    ? suggestions.map((one) => JSON.stringify(one))
    : [[...keys, 'context', 'text', 'label', 'predicted', 'margin'], ...rows].map(csvLine);
  if (process.stdout.isTTY) await printResult(lines.map(printable).join('\n'));
  else process.stdout.write(`${options.json ? '' : BYTE_ORDER_MARK}${lines.join('\n')}\n`);
}
