import type { ExampleThread, ExampleThreads, Message, WorstError } from '@threadwise/contracts';
import { doubtOf, labelParts, shownColumns } from '@threadwise/labels';
import { tally } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { labelName } from './class-name.ts';
import type { DefaultModel } from './default-model.ts';
import type { System, TestSet } from './experiment.ts';

/** Bounds on the file, which the report embeds: examples of each effect, claims of each, characters of each claim. */
const MAX_EXAMPLES = 20;
const MAX_ERRORS = 10;
const MAX_CLAIMS = 30;
const MAX_CHARACTERS = 2000;

/** Test chains on which a system with context and one without disagree, with the counts that they are drawn from. */
export function exampleThreads(
  pair: { withContext: System; withoutContext: System } | null,
  test: TestSet,
  includesText: boolean,
): Omit<ExampleThreads, 'errors'> {
  const items = test.ids.length;
  if (!pair) {
    return {
      systems: null,
      includesText,
      totals: { items, fixed: 0, broken: 0, changedButWrong: 0 },
      examples: [],
    };
  }
  const changes = test.ids
    .map((id, item) => ({
      id,
      target: test.targets[item]!,
      truth: labelName(test.truth[item]!, test.index),
      withContext: vote(pair.withContext, item, test),
      withoutContext: vote(pair.withoutContext, item, test),
    }))
    .filter(({ withContext, withoutContext }) => withContext.label !== withoutContext.label);
  const fixed = changes.filter(({ truth, withContext }) => withContext.label === truth);
  const broken = changes.filter(({ truth, withoutContext }) => withoutContext.label === truth);
  const show = (effect: ExampleThread['effect'], all: typeof changes) =>
    sampleAcrossThreads(all).map(({ target, ...change }) => ({
      ...change,
      effect,
      ...describeChain(target, test.messages, includesText),
    }));
  return {
    systems: { withContext: pair.withContext.name, withoutContext: pair.withoutContext.name },
    includesText,
    totals: {
      items,
      fixed: fixed.length,
      broken: broken.length,
      changedButWrong: changes.length - fixed.length - broken.length,
    },
    examples: [...show('fixed', fixed), ...show('broken', broken)],
  };
}

/** The wrong answers in which the true label is given the least chance. */
export function worstErrors(
  { space, items }: DefaultModel,
  test: TestSet,
  includesText: boolean,
): Omit<WorstError, 'subset'>[] {
  const { names } = shownColumns(space);
  const named = (label: string) => labelParts(space.labelling, label).join(', ') || 'none';
  return items
    .flatMap(({ truth, predicted, probabilities }, item) => {
      if (truth === predicted) return [];
      const { probability } = doubtOf(
        space,
        truth,
        names.map((name) => probabilities[name]!),
      );
      return { item, truth: named(truth), predicted: named(predicted), probability };
    })
    .sort((a, b) => a.probability - b.probability)
    .slice(0, MAX_ERRORS)
    .map(({ item, ...error }) => {
      const { claims } = describeChain(test.targets[item]!, test.messages, includesText);
      return { id: test.ids[item]!, ...error, claims: claims.slice(-3) };
    });
}

/** A tie goes to the label of the run that is best on validation. */
function vote({ reported }: System, item: number, { index }: TestSet): ExampleThread['withContext'] {
  const votes = tally(reported.map(({ predicted }) => predicted[item]!));
  const [winner, count] = [...votes].reduce((most, next) => (next[1] > most[1] ? next : most));
  return { label: labelName(winner, index), votes: count, runs: reported.length };
}

/** A seeded sample, not the most striking cases. No thread gets a second example before each has one. */
function sampleAcrossThreads<Change extends { target: Message }>(changes: readonly Change[]): Change[] {
  const taken = new Map<string, number>();
  return createRandom('example-threads')
    .shuffle(changes)
    .map((change) => {
      const place = taken.get(change.target.thread) ?? 0;
      taken.set(change.target.thread, place + 1);
      return { change, place };
    })
    .sort((a, b) => a.place - b.place)
    .slice(0, MAX_EXAMPLES)
    .map(({ change }) => change);
}

function describeChain(target: Message, messages: TestSet['messages'], includesText: boolean) {
  const chain = [target];
  for (let { parent } = target; parent !== null; parent = chain.at(-1)!.parent)
    chain.push(messages.get(parent)!);
  chain.reverse();
  const omitted = Math.max(0, chain.length - MAX_CLAIMS);
  const shown = chain.toSpliced(1, omitted);
  return {
    claims: shown.map(({ depth, localId, minutes, text }) => ({
      depth,
      localId,
      minutes,
      text: includesText ? shorten(text) : null,
    })),
    omitted,
    turns: target.turns,
    users: target.users,
    network: replyNetwork(shown),
  };
}

function shorten(text: string): string {
  const characters = Array.from(text);
  return characters.length > MAX_CHARACTERS ? `${characters.slice(0, MAX_CHARACTERS).join('')}…` : text;
}

function replyNetwork(claims: readonly Message[]): ExampleThread['network'] {
  const edges: ExampleThread['network'] = [];
  claims.forEach(({ parent, localId: from }, i) => {
    const before = claims[i - 1];
    const to = before?.id === parent ? before.localId : null;
    if (from === null || to === null || from === to) return;
    const edge = edges.find((other) => other.from === from && other.to === to);
    if (edge) edge.replies++;
    else edges.push({ from, to, replies: 1 });
  });
  return edges;
}
