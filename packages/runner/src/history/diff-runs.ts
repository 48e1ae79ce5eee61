import { bySplit, type RememberedRun, type Split, UserError } from '@threadwise/contracts';
import {
  type PredictionChange,
  predictionChanges,
  scoreChange,
  type ScoreChange,
} from '@threadwise/evaluate';
import { memoised, sum } from '@threadwise/lists';
import type { Pipeline } from '@threadwise/pipeline';
import { differences } from '../plan/reasons.ts';
import { readRun, runFiles } from './run-files.ts';

type BySplit = Record<Split, number>;

export interface Diff {
  before: { run: number; time: string; version: string };
  after: Diff['before'];
  /** What the scores are: macroF1, jss or targetF1. */
  metric: string;
  /** Counts of items, by their latest split. One is edited if a text, an author or a time of its chain is. */
  data: Record<'added' | 'removed' | 'relabelled' | 'edited' | 'moved', BySplit>;
  /** Null stands for unset. */
  settings: { key: string; before: unknown; after: unknown }[];
  /** The kinds of task whose code has changed. */
  code: string[];
  /** From the best system on validation then to the best now. Null if either run has none, or they share no test item. */
  best: (ScoreChange & { from: string; to: string }) | null;
  /** Each system that both runs have. */
  systems: (ScoreChange & { name: string })[];
  /** The shared test items for which the best system's answer has changed. */
  changed: PredictionChange[];
  /** The later run's test labels that were changed to what a model predicted. They flatter it. */
  advised: number;
}

/** Of two remembered runs, by their numbers: by default the last, and the one before it. */
export async function diffRuns(
  pipeline: Pipeline,
  choice: { run?: number; against?: number },
): Promise<Diff> {
  const files = runFiles(pipeline);
  const numbered = (wanted: number) => {
    const file = files.find(({ number }) => number === wanted);
    if (file) return file;
    throw new UserError(
      `${pipeline.name} has no run ${wanted}. Its runs are: ${files.map(({ number }) => number).join(', ') || 'none'}.`,
    );
  };
  const later = choice.run === undefined ? files.at(-1) : numbered(choice.run);
  const earlier =
    choice.against === undefined
      ? files.findLast(({ number }) => number < later!.number)
      : numbered(choice.against);
  if (!later || !earlier)
    throw new UserError(
      `${pipeline.name} has no earlier run to compare with. ${later ? 'Change its data or settings, and run it again' : 'Run it first'}.`,
    );

  const [before, after] = [await readRun(earlier), await readRun(later)];
  const pairs = after.parts.flatMap((part) => {
    const other = before.parts.find(({ subset }) => subset === part.subset);
    return other ? { before: other, after: part } : [];
  });
  const names = ({ parts }: RememberedRun) => parts[0]!.systems.map(({ name }) => name);
  // A Jaccard score does not compare with an F1.
  const change = (from: string, to: string) =>
    before.metric === after.metric ? scoreChange(pairs, from, to) : null;
  const [from, to] = [before.headline, after.headline];
  const ofOne = memoised((name: string) => change(name, name));
  const best = from !== null && to !== null && (from === to ? ofOne(from) : change(from, to));
  return {
    before: { run: earlier.number, time: before.time, version: before.version },
    after: { run: later.number, time: after.time, version: after.version },
    metric: after.metric,
    data: dataChanges(before, after),
    settings: differences(before.settings, after.settings).map(({ path, before = null, after = null }) => ({
      key: path.join('.'),
      before,
      after,
    })),
    code: Object.keys(after.code).filter(
      (kind) => kind in before.code && before.code[kind] !== after.code[kind],
    ),
    best: best ? { from, to, ...best } : null,
    systems: names(after).flatMap((name) => {
      const own = names(before).includes(name) && ofOne(name);
      return own ? { name, ...own } : [];
    }),
    changed: best ? pairs.flatMap((pair) => predictionChanges(pair, from, to)) : [],
    advised: sum(after.parts, ({ advised }) => advised),
  };
}

function dataChanges(before: RememberedRun, after: RememberedRun): Diff['data'] {
  const [earlier, later] = [itemsOf(before), itemsOf(after)];
  const none = () => bySplit(() => 0);
  const data = { added: none(), removed: none(), relabelled: none(), edited: none(), moved: none() };
  for (const [key, { split }] of earlier) if (!later.has(key)) data.removed[split]++;
  for (const [key, { split, label, chain }] of later) {
    const then = earlier.get(key);
    if (!then) data.added[split]++;
    if (then && then.label !== label) data.relabelled[split]++;
    if (then && then.chain !== chain) data.edited[split]++;
    if (then && then.split !== split) data.moved[split]++;
  }
  return data;
}

function itemsOf({ parts }: RememberedRun) {
  return new Map(
    parts.flatMap(({ subset, labels, items }) =>
      items.id.map(
        (id, i) =>
          [
            JSON.stringify([subset, id]),
            { split: items.split[i]!, label: labels[items.label[i]!], chain: items.chain[i] },
          ] as const,
      ),
    ),
  );
}
