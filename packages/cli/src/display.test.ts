import { expect, test } from 'vitest';
import { createDisplay } from './display.ts';
import { printable } from './output.ts';

const step = (done: number) =>
  ({
    activity: 'epoch 1',
    unit: 'step',
    done,
    total: 90,
    loss: 0.5,
    tokensPerSecond: 999.6,
    secondsLeft: 7500,
  }) as const;

test('a log file gets a line of progress every ten seconds', () => {
  let [written, seconds] = ['', 0];
  const display = createDisplay({ write: (text) => (written += text) }, () => 1000 * seconds);
  for (; seconds < 15; seconds++) display.progress('train', step(seconds));
  expect(written).toBe(
    '  epoch 1, step 0/90, loss 0.500, 1000 tokens/s, 2 h 5 min left\n' +
      '  epoch 1, step 10/90, loss 0.500, 1000 tokens/s, 2 h 5 min left\n',
  );
});

test('a terminal gets one line that fits, and is erased before the next message', () => {
  let written = '';
  const display = createDisplay({ write: (text) => (written += text), isTTY: true, columns: 18 });
  display.progress('train', step(1));
  display.progress('train', step(2));
  display.warn('few items');
  expect(written.split('\r\x1b[K')).toEqual([
    '',
    '  epoch 1, step 1',
    '  epoch 1, step 2',
    'warning: few items\n',
  ]);
});

test("a user's text cannot steer the terminal", () => {
  expect(printable('né\x1b[2J\r\n😀')).toBe('né\\u001b[2J\\u000d\\n😀');
});
