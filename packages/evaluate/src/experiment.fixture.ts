import { type History, type Message, SINGLE_LABEL } from '@threadwise/contracts';
import { indexLabels } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';
import type { SystemRecord, TestSet } from './experiment.ts';

/** A chain of messages with these local ids, the initial claim first. */
export function chainOf(thread: string, localIds: readonly number[]): Message[] {
  const users = new Set<number>();
  let turns = 0;
  return localIds.map((localId, depth) => ({
    id: `${thread}/${depth}`,
    parent: depth === 0 ? null : `${thread}/${depth - 1}`,
    thread,
    text: `claim ${depth} of ${thread}`,
    depth,
    localId,
    minutes: 10 * depth,
    turns: localId === localIds[depth - 1] ? turns : ++turns,
    users: users.add(localId).size,
    meta: null,
  }));
}

/** Threads of two users who take turns, in which every reply is an item. */
export function dialogues(threads: number, replies: number): Message[][] {
  const localIds = Array.from({ length: replies + 1 }, (_, depth) => depth % 2);
  return Array.from({ length: threads }, (_, thread) => chainOf(`t${thread}`, localIds));
}

/** By default every reply is an item, and the labels alternate. `truth` holds places in `labels`. */
export function testSetOf(
  chains: Message[][],
  targets = chains.flatMap((chain) => chain.slice(1)),
  truth = targets.map((_, item) => item % 2),
  labels = ['con', 'pro'],
  labelling = SINGLE_LABEL,
): TestSet {
  const messages = new Map(chains.flat().map((message) => [message.id, message]));
  const index = indexLabels(labelling, labels);
  const numbered = Int32Array.from(truth, (place) => index.numberOf(labels[place]!)!);
  const threads = [...new Set(targets.map(({ thread }) => thread))];
  const conversations = targets.map(({ thread }) => threads.indexOf(thread));
  const ids = targets.map(({ id }) => id);
  return { index, ids, truth: numbered, targets, conversations, messages, setAside: new Set() };
}

export function historyOf(validationScore: number, seed = 1, settings: History['settings'] = {}): History {
  const epochs = [{ steps: 10, trainLoss: 0.7, validationLoss: 0.6, validationScore }];
  return { seed, settings, epochs, bestEpoch: 1, validationScore };
}

/** An encoder system with a run for each list of predictions. */
export function recordOf(
  name: string,
  predictions: ArrayLike<number>[],
  { validation = 50, settings = {}, ...overrides }: RecordOptions = {},
): SystemRecord {
  return {
    name,
    model: 'encoder',
    input: 'pair',
    control: null,
    encoder: 'small',
    maxTokens: 512,
    search: null,
    trainShare: 1,
    curve: null,
    statistics: null,
    trials: [],
    resamples: [],
    draws: [],
    runs: predictions.map((predicted, seed) => ({
      predicted: Int32Array.from(predicted),
      history: historyOf(validation, seed, settings),
    })),
    ...overrides,
  };
}

export type RecordOptions = Partial<SystemRecord> & { validation?: number; settings?: History['settings'] };

/** Predictions of two classes, each right with the chance `accuracy`. */
export function noisyRuns(name: string, { truth }: TestSet, accuracy: number, runs = 5): Int32Array[] {
  const random = createRandom(name);
  return Array.from({ length: runs }, () =>
    truth.map((label) => (random.uniform() < accuracy ? label : 1 - label)),
  );
}
