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
import { inContext, type InContext } from './context.ts';
import { display, printable } from './display.ts';
import { findInStore, type LoadOptions } from './find-model.ts';
import { checkOut, type ListOptions, printList } from './work-list.ts';

export interface SuggestOptions extends LoadOptions {
  /** 100 by default. */
  count?: number;
  onProgress?: (progress: Progress) => void;
}

export interface Suggestion extends MessageKey, InContext {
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
  // Of a text that was pasted many times, one label is enough.
  const [prints, known] = [fingerprintsOf(all), new Set(await saved.trainedOn())];
  const fresh = [...prints.keys()].filter((i) => !known.has(prints[i]!));
  if (fresh.length === 0)
    throw new UserError(
      `${data.source} has no unlabelled message that the model can classify, outside the validation and test threads.`,
    );
  const forest = {
    ...all,
    items: Array.from(groupBy(fresh, (i) => prints[i]).values(), ([i]) => all.items[i!]!),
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

    return forEachRow({
      id,
      ...inContext(targets.get(id)!, messages),
      predicted: label,
      margin,
    })[0]!;
  });
}

export async function printSuggestions(name: string, options: SuggestOptions & ListOptions): Promise<void> {
  checkOut(options);
  const suggestions = await suggest(name, {
    ...options,
    log: (line) => display.print(printable(line)),
    onProgress: (progress) => display.progress('suggest', progress),
  });
  const keys = (['id', 'file', 'row'] as const).filter((key) => key in suggestions[0]!);
  await printList(
    suggestions,
    {
      ...Object.fromEntries(keys.map((key) => [key, (one: Suggestion) => one[key]!])),
      context: ({ context }) => context.join('\n\n'),
      text: ({ text }) => text,
      label: () => '',
      predicted: ({ predicted }) => predicted,
      margin: ({ margin }) => margin,
    },
    options,
  );
}
