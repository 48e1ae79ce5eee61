/** Threads in memory, as the library and the server are given them. */
import { type Forest, UserError } from '@threadwise/contracts';
import { onlyOf, type ThreadMessage, threadsOf } from '@threadwise/ingest';
import { quote } from '@threadwise/readers';
import * as z from 'zod';
import { chooseItems } from './choose-items.ts';
import type { Classified, Classifier } from './classifier.ts';
import type { Prediction } from './prediction.ts';
import type { SavedModel } from './saved-model.ts';

export interface ClassifyOptions {
  /** The ids of the messages to classify; by default all. The others are only context, and cost no prediction. */
  only?: readonly (string | number)[];
}

export interface ThreadRequest extends ClassifyOptions {
  messages: readonly ThreadMessage[];
}

export interface Answer extends Omit<Classified, 'predictions'> {
  predictions: Prediction[];
}

/** A request that has been checked. */
export interface Prepared extends Omit<Answer, 'predictions'> {
  forest: Forest;
}

export function prepare({ description }: SavedModel, { messages, only }: ThreadRequest): Prepared {
  const all = threadsOf(messages, description.data);
  const threads = only === undefined ? all : onlyOf(all, idsAmong(messages, only));
  return { ...chooseItems(description, { threads, source: 'The thread' }), repairs: threads.repairs };
}

const idsSchema = z.array(z.union([z.string(), z.int()]));

function idsAmong(messages: ThreadRequest['messages'], only: unknown): Set<string> {
  const parsed = idsSchema.safeParse(only);
  if (!parsed.success) throw new UserError('`only` must be a list of ids.');
  const [ids, known] = [new Set(parsed.data.map(String)), new Set(messages.map(({ id }) => String(id)))];
  const absent = [...ids].find((id) => !known.has(id));
  if (absent !== undefined)
    throw new UserError(`\`only\` names ${quote(absent)}, which is the id of no message.`);
  return ids;
}

/** In one pass through the model. The requests' ids are kept apart, so none is another's context. */
export async function answerAll({ predict }: Classifier, requests: readonly Prepared[]): Promise<Answer[]> {
  const forests = requests.map(({ forest: { messages, items } }, i) => {
    const own = (id: string) => `${i}:${id}`;
    return {
      messages: messages.map((one) => ({
        ...one,
        id: own(one.id),
        thread: own(one.thread),
        parent: one.parent && own(one.parent),
      })),
      items: items.map((item) => ({ ...item, id: own(item.id), message: own(item.message) })),
    };
  });
  // A lone request keeps its ids, for the sake of any error that names one.
  const [isLone, answers] = [
    requests.length === 1,
    requests.map(({ skipped, repairs }): Answer => ({ predictions: [], skipped, repairs })),
  ];
  const joined = {
    messages: forests.flatMap(({ messages }) => messages),
    items: forests.flatMap(({ items }) => items),
  };
  for await (const prediction of predict(isLone ? requests[0]!.forest : joined)) {
    const [place, ...id] = isLone ? [0, prediction.id] : prediction.id.split(':');
    answers[Number(place)]!.predictions.push({ ...prediction, id: id.join(':') });
  }
  return answers;
}
