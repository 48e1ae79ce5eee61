import { describeAdvised, metricName, type Split, SPLITS } from '@threadwise/contracts';
import type { ScoreChange } from '@threadwise/evaluate';
import { sum } from '@threadwise/lists';
import { findWorkspace, loadPipeline } from '@threadwise/pipeline';
import { fixed, interval, signed } from '@threadwise/report';
import { type Diff, diffRuns } from '@threadwise/runner';
import { someOf } from '@threadwise/texts';
import { aligned } from './aligned.ts';
import { printable, printResult } from './display.ts';
import { counted } from './quantities.ts';

/** The changed predictions that are printed. JSON has all. */
const MOST_SHOWN = 10;

export interface DiffOptions {
  /** A folder in the workspace that holds the pipeline; by default the current one. */
  workspace?: string;
  /** The number of the later run; by default the last. */
  run?: number;
  /** The number of the earlier run; by default the one before. */
  against?: number;
}

/** What changed between two runs of a pipeline, and what that did to its scores. */
export async function diff(name: string, options: DiffOptions = {}): Promise<Diff> {
  return diffRuns(loadPipeline(findWorkspace(options.workspace ?? '.'), name), options);
}

export async function printDiff(name: string, options: DiffOptions & { json?: boolean }): Promise<void> {
  const found = await diff(name, options);
  await printResult(options.json ? JSON.stringify(found) : asText(found));
}

/** How a rerun ends. */
export function diffLine(found: Diff): string {
  const { before, after, data, settings, code, best, changed, advised } = found;
  const causes = [
    ...Object.entries(data).flatMap(([what, counts]) =>
      total(counts) > 0 ? `${counted(total(counts), 'item')} ${what}` : [],
    ),
    ...(settings.length > 0 ? [`${someOf(settings.map(({ key }) => key))} changed`] : []),
    ...(code.length > 0 ? ['other code'] : []),
  ];
  const effect = best
    ? `${best.from === best.to ? best.to : `${best.from} then, ${best.to} now:`} ${fixed(best.before)} → ${fixed(best.after)} ${metricName(found.metric)} ` +
      `(${[signed(best.difference), best.interval && `95% interval ${range(best)}`].filter(Boolean).join(', ')}) on ${counted(best.items, 'shared test item')}; ` +
      `${counted(changed.length, 'prediction')} changed`
    : 'no score compares';
  const flattery =
    advised > 0 ? `; flattered by ${counted(advised, 'test label')} changed on the model's advice` : '';
  return printable(
    `Run ${after.run} against run ${before.run}${causes.length > 0 ? ` (${causes.join(', ')})` : ''}: ${effect}${flattery}.`,
  );
}

function asText(found: Diff): string {
  const { before, after, data, settings, code, systems, changed, advised } = found;
  const dated = ({ run, time }: Diff['before']) => `Run ${run}: ${time.slice(0, 16).replace('T', ' ')} UTC`;
  const value = (setting: unknown) => (setting === null ? 'unset' : JSON.stringify(setting));
  const edits = Object.entries(data).filter(([, counts]) => total(counts) > 0);
  const right = (side: 'before' | 'after') => changed.filter((item) => item[side] === item.label).length;
  const paragraphs = [
    [`${dated(before)}. ${dated(after)}.`],
    edits.length === 0
      ? ['No labelled item has changed.']
      : aligned([
          ['items', ...SPLITS],
          ...edits.map(([what, counts]) => [what, ...SPLITS.map((split) => String(counts[split]))]),
        ]),
    [
      ...settings.map(({ key, before, after }) => printable(`${key}: ${value(before)} → ${value(after)}`)),
      ...(settings.length === 0 ? ['No setting has changed.'] : []),
      ...(code.length > 0 ? [`The code has changed for ${someOf(code)}.`] : []),
    ],
    systems.length > 0 &&
      aligned([
        [metricName(found.metric), 'before', 'after', 'change', '95% interval'],
        ...systems.map((one) => [
          printable(one.name),
          fixed(one.before),
          fixed(one.after),
          signed(one.difference),
          range(one),
        ]),
      ]),
    changed.length > 0 && [
      `Of the predictions that changed, ${right('after')} are now right, and ${right('before')} were before.${changed.length > MOST_SHOWN ? ' --json lists all.' : ''}`,
      ...aligned([
        ['id', 'label', 'before', 'after'],
        ...changed
          .slice(0, MOST_SHOWN)
          .map(({ id, label, before, after }) => [id, label, before, after].map(printable)),
      ]),
    ],
    advised > 0 && [describeAdvised(advised)],
    [diffLine(found)],
  ];
  return paragraphs.flatMap((lines) => (lines ? lines.join('\n') : [])).join('\n\n');
}

const total = (counts: Record<Split, number>) => sum(Object.values(counts));
const range = (change: ScoreChange) => (change.interval ? interval(change.interval) : 'too few threads');
