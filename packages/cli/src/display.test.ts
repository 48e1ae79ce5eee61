import { expect, test } from 'vitest';
import { createDisplay, printable } from './display.ts';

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
    '  train: epoch 1, step 0/90, loss 0.500, 1000 tokens/s, 2 h 5 min left\n' +
      '  train: epoch 1, step 10/90, loss 0.500, 1000 tokens/s, 2 h 5 min left\n',
  );
});

test('runs that take turns do not flood a log file', () => {
  let written = '';
  const display = createDisplay({ write: (text) => (written += text) }, () => 0);
  for (const id of ['a', 'b', 'a', 'b']) display.progress(id, step(1));
  expect(written.match(/^ {2}\w+/gm)).toEqual(['  a', '  b']);
});

test('a terminal gets a line for each run that fits, below the messages', () => {
  const lines = [''];
  const write = (text: string) => {
    for (const piece of text.replaceAll('\x1b', '^').split(/(\r\^\[K|\^\[A|\n)/)) {
      if (piece === '\n') lines.push('');
      else if (piece === '^[A') expect(lines.pop()).toBe('');
      else lines.push(piece === '\r^[K' ? lines.pop()!.slice(0, 0) : lines.pop()! + piece);
    }
  };
  const display = createDisplay({ write, isTTY: true, columns: 21, rows: 3 });
  for (const [id, done] of [
    ['a', 1],
    ['b', 1],
    ['c', 1],
    ['a', 2],
  ] as const)
    display.progress(id, step(done));
  display.warn('few items');
  expect(lines).toEqual(['warning: few items', '  a: epoch 1, step 2', '  b: epoch 1, step 1']);
  display.ended!('a');
  expect(lines).toEqual(['warning: few items', '  b: epoch 1, step 1', '  c: epoch 1, step 1']);
  display.clear();
  expect(lines).toEqual(['warning: few items', '']);
});

test("a user's text cannot steer the terminal", () => {
  expect(printable('né\x1b[2J\r\n😀')).toBe('né\\u001b[2J\\u000d\\n😀');
});

test('a small download is counted in a unit that shows it', () => {
  let written = '';
  const display = createDisplay({ write: (text) => (written += text) });
  display.progress('encoder', { activity: 'downloading', unit: 'byte', done: 481, total: 2500 });
  expect(written).toBe('  encoder: downloading, 481 B of 2.5 kB\n');
});

test('no warning, log or progress line can turn the writing direction or command the terminal', () => {
  let written = '';
  const display = createDisplay({ write: (text) => (written += text), isTTY: true }, () => 0);
  const text = 'a\u202eb\u2067\x1b]0;\x9b\r';
  display.warn(`${text}.\nNext line`);
  display.log('train', `${text}.`);
  display.progress(text, step(1));
  const spelt = String.raw`a\u202eb\u2067\u001b]0;\u009b\u000d`;
  expect(written).toContain(`warning: ${spelt}.\nNext line\n  train: ${spelt}.\n  ${spelt}: epoch 1`);
  expect(printable(text)).toBe(spelt);
});
