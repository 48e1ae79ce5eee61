import { UserError } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { failureMessage, TaskCrash } from './failures.ts';
import { sideBySide } from './side-by-side.ts';

const NODES = ['a', 'b', 'c'].flatMap((run) => [
  { id: `train/${run}`, after: ['featurise'] },
  { id: `predict/${run}`, after: [`train/${run}`] },
]);

async function outcome(failures: Record<string, Error>) {
  const done: string[] = [];
  const error: unknown = await sideBySide(NODES, async ({ id }) => {
    if (failures[id]) throw failures[id];
    await new Promise(setImmediate);
    done.push(id);
  }).catch((error: unknown) => error);
  return { done, error };
}

test('a failure holds back only what follows from it, and each is named with its log', async () => {
  const { done, error } = await outcome({
    'train/a': new TaskCrash(failureMessage('train/a', 'Killed.', 'a.log')),
    'predict/c': new UserError(failureMessage('predict/c', 'Mend it.', 'c.log')),
  });
  expect(done).toEqual(['train/b', 'train/c', 'predict/b']);
  expect(error).toEqual(new TaskCrash('train/a: Killed.\n  Log: a.log\n\npredict/c: Mend it.\n  Log: c.log'));
});

test('a mistake that fails runs alike is said once, and stays a mistake', async () => {
  const mistake = (id: string) => new UserError(failureMessage(id, 'No GPU:\nset device.', `${id}.log`));
  const { error } = await outcome({ 'train/a': mistake('train/a'), 'train/b': mistake('train/b') });
  expect(error).toEqual(
    new UserError('train/a, train/b: No GPU:\nset device.\n  Log: train/a.log\n  Log: train/b.log'),
  );
});

test('a fault of the program is not hidden among the failures', async () => {
  const fault = new TypeError('undefined');
  expect((await outcome({ 'train/a': new UserError('Mend it.'), 'train/b': fault })).error).toBe(fault);
});
