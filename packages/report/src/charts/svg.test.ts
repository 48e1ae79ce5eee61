import { expect, test } from 'vitest';
import { type Chart, HALF, labelledAxis, nameFor, scaleDomain } from './chart.ts';
import { toSvg } from './svg.ts';

function chartOf(labels: string[], transform: { filter: string }[] = []): Chart {
  return {
    name: 'test',
    title: labels[0]!,
    width: HALF,
    labels: { system: labels },
    spec: {
      data: { values: labels.map((_, system) => ({ system })) },
      layer: [{ transform, mark: 'point', encoding: { y: labelledAxis('system') } }],
    },
  };
}

const textsOf = (svg: string) => Array.from(svg.matchAll(/<text[^>]*>([^<]*)</g), ([, text]) => text);

test('labels stay text, in their order, whatever they spell', async () => {
  const labels = ['<script>&', '__proto__', 'constructor', `"'\\]) + 1`, 'a\0\n', '\ud800'];
  expect(textsOf(await toSvg(chartOf(labels), false))).toEqual([
    '&lt;script&gt;&amp;',
    '__proto__',
    'constructor',
    `"'\\]) + 1`,
    'a\\u0000\\u000a',
    '\\ud800',
    '&lt;script&gt;&amp;',
  ]);
});

test('a long label is cut between whole characters', async () => {
  const labels = ['', 'a', 'ab'].map((start) => `${start}${'😀'.repeat(40)}`);
  for (const text of textsOf(await toSvg(chartOf(labels), false))) expect(text).toMatch(/^a?b?(😀)+…$/u);
});

test('a label that is cut takes no more room than is left of it', async () => {
  const [long, longer] = [chartOf(['t', 'a'.repeat(40)]), chartOf(['t', 'a'.repeat(400)])];
  expect(await toSvg(longer, false)).toBe(await toSvg(long, false));
});

test('a chart that cannot be drawn is an error, not an empty picture', async () => {
  const broken = chartOf(['a'], [{ filter: 'datum.absent.field' }]);
  await expect(toSvg(broken, false)).rejects.toThrow('The chart test could not be drawn');
});

test('file names are plain, and differ for systems whose names differ only in symbols', () => {
  expect(['TC+U', '../tc u', '文脈'].map((name, row) => nameFor('confusion', row, name))).toEqual([
    'confusion-1-tc-u',
    'confusion-2-tc-u',
    'confusion-3',
  ]);
});

test.each([
  [[30.434783], [30, 31]],
  [
    [0, 0],
    [0, 1],
  ],
  [[100], [99, 100]],
  [
    [0.7, 0.2],
    [0.2, 0.7],
  ],
])('the values %j get the scale %j', (values, domain) => {
  expect(scaleDomain(values)).toEqual(domain);
});
