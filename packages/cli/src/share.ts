import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import {
  chooseRemote,
  pull as pullResults,
  push as pushResults,
  type Pushed,
  type PushOptions,
} from '@threadwise/runner';
import { RemoteFailure } from '@threadwise/store';
import { someOf } from '@threadwise/texts';
import { display, printResult } from './display.ts';
import { openRun } from './open-run.ts';
import { counted, describeBytes } from './quantities.ts';

interface Printing {
  json?: boolean;
}

const WHY_LEFT: Record<Pushed['leftBehind'][number]['reason'], string> = {
  asked: 'Without --no-weights they are sent.',
  private:
    'Their weights may hold words of the data. `pull --weights` fits them again, and --text sends them.',
  lost: 'The store lacks their weights. `pull --weights` fetches them.',
  outdated:
    'The data, the settings or the code have changed since. Run the pipeline and push again, or `export` them.',
};

export async function push(
  name: string,
  place: string | undefined,
  options: PushOptions & Printing,
): Promise<void> {
  const run = openRun(name);
  const remote = chooseRemote(run.pipeline, place);
  const pushed = await pushResults(run, remote, options).catch(naming(remote.url));
  if (options.text) display.warn(`Message text was included. Treat ${remote.url} as you treat the data.`);
  for (const [reason, runs] of groupBy(pushed.leftBehind, ({ reason }) => reason))
    display.warn(
      `Left behind: ${counted(runs.length, 'trained model')} (${someOf(runs.map(({ id }) => id))}). ${WHY_LEFT[reason]}`,
    );
  const counts = countStates(pushed.tasks, {
    sent: 'Sent',
    there: 'Already there',
    differs: 'Already there with other bytes, and left so',
    private: 'Kept here, since they hold message text',
    missing: 'Not computed yet',
  });
  await printResult(
    options.json
      ? JSON.stringify(pushed)
      : `Pushed ${describeBytes(pushed.bytes)} to ${remote.url}.\n${counts}`,
  );
}

export async function pull(
  name: string,
  place: string | undefined,
  options: { weights?: boolean } & Printing,
): Promise<void> {
  const run = openRun(name);
  const remote = chooseRemote(run.pipeline, place);
  const pulled = await pullResults(run, remote, options).catch(naming(remote.url));
  const counts = countStates(pulled.tasks, {
    taken: 'Taken',
    there: 'Already here',
    made: 'Made here',
    missing: 'Left for the next run',
  });
  await printResult(options.json ? JSON.stringify(pulled) : `Pulled from ${remote.url}.\n${counts}`);
}

/** A run goes on without a remote that is down. These commands have nothing else to do. */
function naming(url: string) {
  return (error: unknown): never => {
    if (!(error instanceof RemoteFailure)) throw error;
    throw new UserError(
      `The remote ${url} cannot be used (${error.message}). Check its address and your access, and try again; what has moved is kept.`,
    );
  };
}

function countStates<State extends string>(tasks: { state: State }[], words: Record<State, string>): string {
  return Object.entries<string>(words)
    .map(([wanted, word]) => ({ word, count: tasks.filter(({ state }) => state === wanted).length }))
    .flatMap(({ word, count }) => (count > 0 ? [`  ${word}: ${counted(count, 'task')}`] : []))
    .join('\n');
}
