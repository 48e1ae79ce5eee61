import { sum } from '@threadwise/lists';
import {
  ASSUMED_EPOCHS,
  type Plan,
  type PlannedTask,
  type PlanOptions,
  planPipeline,
} from '@threadwise/runner';
import { display, printable, printResult } from './display.ts';
import { openRun } from './open-run.ts';
import { describeBytes, describeSeconds } from './quantities.ts';

const SHOWN_IDS = 3;
const COUNT = new Intl.NumberFormat('en', {
  notation: 'compact',
  compactDisplay: 'long',
  maximumSignificantDigits: 3,
});

export async function plan(name: string, options: PlanOptions & { json?: boolean }): Promise<void> {
  const planned = await makePlan(name, options);
  await printResult(options.json ? JSON.stringify(planned) : describePlan(planned));
}

export function makePlan(name: string, options: PlanOptions): Promise<Plan> {
  const observer = {
    ...display,
    started: (id: string) => display.print(`Looking ahead: ${id}`),
    log: () => undefined,
  };
  return planPipeline(openRun(name, observer), options);
}

export function describePlan({ tasks, moves, rates }: Plan): string {
  const inState = (wanted: PlannedTask['state']) => tasks.filter(({ state }) => state === wanted);
  const [toRun, waiting, cached] = [inState('run'), inState('waits'), inState('cached')];
  if (cached.length === tasks.length) return `Nothing to run: all ${tasks.length} tasks are cached.`;

  const width = tasks.reduce((most, { id }) => Math.max(most, id.length), 0);
  return [
    ...[...toRun, ...waiting].map(
      ({ id, state, reason }) => `${state.padEnd(5)}  ${id.padEnd(width)}  ${printable(reason)}`,
    ),
    '',
    ...moves.map(({ from, to, items }) => {
      const ids =
        items.slice(0, SHOWN_IDS).map(printable).join(', ') + (items.length > SHOWN_IDS ? ', ...' : '');
      return `Items that moved from ${from} to ${to} since the last run: ${items.length} (${ids}).`;
    }),
    `To run: ${toRun.length}. Waiting: ${waiting.length}. Cached: ${cached.length}.`,
    `Those to run: ${describeCost(toRun)}`,
    ...(waiting.length > 0 ? [`Those waiting, if all must run: ${describeCost(waiting)}`] : []),
    ...rates.map(
      ({ encoder, method, tokensPerSecond, runs }) =>
        `${printable(encoder)} trains at ${tokensPerSecond} tokens/s (${method}), by ` +
        (runs > 0 ? `the median of earlier runs (${runs}).` : 'a short measurement, which is rough.'),
    ),
    ...(tasks.some(({ tokens }) => tokens > 0)
      ? [
          `Times are for one task after another. A run counts to its last epoch, or to ${ASSUMED_EPOCHS} if it has none.`,
        ]
      : []),
  ].join('\n');
}

export function describeCost(tasks: PlannedTask[]): string {
  const total = (key: 'tokens' | 'seconds' | 'bytes') => sum(tasks.map((task) => task[key] ?? 0));
  const untimed = tasks.filter(({ seconds }) => seconds === null);
  // An encoder's work dwarfs the rest, so a total without it would mislead.
  const isUnknown = untimed.length === tasks.length || untimed.some(({ tokens }) => tokens > 0);
  const time = isUnknown ? 'an unknown time' : `about ${describeSeconds(total('seconds'))}`;
  const kinds = [...new Set(untimed.map(({ kind }) => kind))].join(', ');
  return (
    `${COUNT.format(total('tokens'))} tokens, ${time}, ` +
    `${describeBytes(total('bytes'))} of disk.${kinds && ` Not yet timed: ${kinds}.`}`
  );
}
