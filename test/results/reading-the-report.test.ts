import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { terminalSummary } from '@threadwise/report';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import type { SimulatedSystem, Simulation } from '../support/simulated-inputs.ts';
import { simulateReport } from '../support/simulated-report.ts';

const pair: SimulatedSystem = { name: 'pair', input: 'pair', accuracy: 0.7 };
const single = (accuracy: number): SimulatedSystem => ({ name: 'single', input: 'single', accuracy });
const chain = (accuracy: number): SimulatedSystem => ({ name: 'tc+u', input: 'tc+u', accuracy });
const HELPFUL = { systems: [pair, chain(0.9)] };

async function read(simulation: Simulation) {
  const { out, results } = await simulateReport(scratchFolder(), simulation);
  const names = ['tables', 'charts'].flatMap((folder) =>
    readdirSync(join(out, folder)).map((name) => `${folder}/${name}`),
  );
  const files = new Map(
    ['index.html', ...names].map((name) => [name, readFileSync(join(out, name), 'utf8')]),
  );
  const terminal = terminalSummary(results);
  return { results, files, page: files.get('index.html')!, terminal, words: terminal.replace(/\s+/g, ' ') };
}

describe('the answer', () => {
  test('gives the gain, its interval, its tests and what the controls show', async () => {
    const { results, page, words, files } = await read({
      runs: 5,
      bestOf: 3,
      systems: [
        single(0.5),
        ...HELPFUL.systems,
        { ...chain(0.7), name: 'shuffled', control: 'shuffled-authors' },
      ],
    });
    const { difference, joint } = results.verdict.context!;
    const [gain, low, high] = [difference, joint!.low, joint!.high].map((value) => value.toFixed(1)) as [
      string,
      string,
      string,
    ];
    for (const text of [page, words]) {
      expect(text).toContain(`Context helped: ${gain} points of macro-F1 over pair.`);
      expect(text).toContain(
        `tc+u scores ${gain} points above pair (95% interval +${low} to +${high}). The interval allows for other seeds and other test threads together`,
      );
      expect(text).toContain('The best system on validation is tc+u.');
      expect(text).toContain('the best 3 of 5 runs');
      expect(text).toContain('Reading the parent helped');
      expect(text).toMatch(/Shuffling the authors lowered the score: .* It is not shown to beat pair\./);
    }
    expect(words).toMatch(/ tc\+u [\d.]+ ± [\d.]+ \*◊† /);
    expect(files.get('tables/verdict.md')).toContain(`| tc+u | pair | +${gain} | +${low} to +${high} |`);
    expect(words).toContain('A mark is not a verdict');
    expect(words).toMatch(/ single [\d.]+ ± [\d.]+ \d/);
  });

  test("gives the best system's ensemble, with what validation says of it", async () => {
    const { results, words, files } = await read(HELPFUL);
    const { ensemble, validationScore } = results.systems.find(({ name }) => name === 'tc+u')!;
    expect(words).toContain(
      `As an ensemble, the runs of tc+u score ${ensemble!.validationScore.toFixed(1)} on validation, ` +
        `where their mean is ${validationScore!.mean.toFixed(1)}, and ${ensemble!.score.toFixed(1)} on test.`,
    );
    expect(files.has('tables/ensembles.md')).toBe(true);
    const once = await read({ ...HELPFUL, runs: 1 });
    expect(once.page + once.words).not.toContain('ensemble');
  });

  test('credits nothing to context or structure where settings differ too, and shows them', async () => {
    const shuffled = {
      ...chain(0.8),
      name: 'shuffled',
      control: 'shuffled-authors',
      maxTokens: 128,
    } as const;
    const { words, files } = await read({ systems: [{ ...pair, maxTokens: 64 }, chain(0.95), shuffled] });
    expect(words).toMatch(/over pair, but the cause may be the settings \(maxTokens\) and not context\./);
    expect(words).toContain('Shuffling the authors cannot be judged apart from the settings');
    expect(words).not.toMatch(/Context helped|lowered the score|A gain survives/);
    expect(files.get('tables/settings.md')).toContain('| maxTokens | 64 | 512 | 128 |');
    expect(files.get('tables/settings.csv')).toContain('"learningRate",0.0000075,');
  });

  test('credits context that beats both PAIR and a better SINGLE', async () => {
    const { words } = await read({ systems: [single(0.75), ...HELPFUL.systems] });
    expect(words).toMatch(
      /Context helped: .* context must beat it too: tc\+u scores [\d.]+ points above single/,
    );
  });

  test.each<[Simulation, RegExp]>([
    [
      { systems: [pair, chain(0.7)] },
      /Context beyond the parent made no clear difference\..* A true difference of [\d.]+ points would be found .* would help most/,
    ],
    [
      { systems: [pair, chain(0.4)] },
      /Context beyond the parent hurt: \d.* points below pair \(95% interval −.*p [<=] 0\.00/,
    ],
    [
      { systems: [single(0.97), pair, chain(0.85)] },
      /tc\+u beats pair, but not the message alone\. .* context must beat it too: tc\+u scores [\d.]+ points below single/,
    ],
    [
      { systems: [single(0.9), ...HELPFUL.systems] },
      /tc\+u beats pair, but is not shown to beat the message alone\./,
    ],
    [
      { systems: [{ ...single(0.75), maxTokens: 64 }, ...HELPFUL.systems] },
      /may beat the message alone only through its settings \(maxTokens\)\./,
    ],
    [{ ...HELPFUL, runs: 1 }, /The runs are too few to say .* need 3 reported runs .* Only the bootstrap/],
    [{ ...HELPFUL, threads: 3 }, /The test threads are too few to say/],
    [{ systems: [pair] }, /This run does not test whether context helps\./],
  ])('claims no gain that the tests do not give: %#', async (simulation, expected) => {
    const { files, words } = await read(simulation);
    expect(words).toMatch(expected);
    expect(words).not.toContain('Context helped');
    for (const text of [words, ...files.values()])
      expect(text).not.toMatch(/NaN|Infinity|undefined\b|null\b/);
  });
});

test('every file and the terminal say that the data is synthetic, and only if it is', async () => {
  for (const synthetic of [true, false]) {
    const { files, terminal } = await read({ ...HELPFUL, synthetic });
    const all = [...files, ['terminal', terminal] as const];
    // The page's style sheet names the class either way.
    const wrong = all.filter(([, text]) => /(?<!\.)synthetic/i.test(text) !== synthetic);
    expect(wrong.map(([name]) => name)).toEqual([]);
  }
});

test('messageText: false leaves the examples but none of their text, and the bytes repeat', async () => {
  const simulation = { ...HELPFUL, report: { messageText: false } };
  const { files, page } = await read(simulation);
  expect(page).toContain('Reply network');
  for (const text of files.values()) expect(text).not.toContain('night buses');
  expect((await read(HELPFUL)).page).toContain('night buses');
  expect((await read(simulation)).files).toEqual(files);
});

test('published figures stand beside ours, and none is dropped', async () => {
  const scores = [
    { system: 'pair', exactMatch: 83 },
    { system: 'pair', macroF1: 81.2, sd: 0.2 },
    { system: 'tc', macroF1: 80.5 },
  ];
  const { files } = await read({ ...HELPFUL, report: { published: { source: 'Table 3', scores } } });
  const table = files.get('tables/results.md');
  expect(table).toMatch(/^\| pair \| [^|]+ \| 81\.2 ± 0\.2 \|.* 7\.5e-6 \| 0\.25 \|$/m);
  expect(table).toContain('from Table 3.');
  expect(table).toContain('Published but not run here: tc 80.5.');
});

test.each([
  [['cpu', 'cuda:0'], true],
  [['cuda:0', 'cuda:1'], false],
])('runs on %j are called mixed: %s', async (devices, mixed) => {
  const runs = devices.map((device, seed) => ({ system: 'pair', seed, device }));
  const { page } = await read({ systems: [pair], provenance: { versions: [], digests: [], runs } });
  expect(page.includes('different devices')).toBe(mixed);
});

test('with many classes and no authors, tables replace what cannot be drawn', async () => {
  const labels = Array.from({ length: 13 }, (_, i) => `label ${i}`);
  const { files, page } = await read({
    systems: [pair, { ...chain(0.9), input: 'tc' }],
    labels,
    authors: false,
  });
  expect(files.get('tables/class-f1.md')).toContain('| label 12 |');
  expect(files.get('tables/confusion.md')).toContain('| pair | label 12 | label 12 |');
  expect([...files.keys()].filter((name) => /^charts\/(confusion|structure)/.test(name))).toEqual([]);
  expect(page).toContain('need test replies with authors');
  expect(page).not.toContain('Reply network');
});

test('control characters in names and labels reach no file and no terminal', async () => {
  const tag = '\u001b[2J\u0007\u202e';
  const { files, terminal } = await read({
    tag,
    labels: [`${tag}a`, 'b'],
    systems: HELPFUL.systems.map((system) => ({ ...system, name: tag + system.name })),
  });
  expect(terminal).toContain('\\u001b[2J\\u0007\\u202etc+u');
  for (const text of [terminal, ...files.values()]) expect(text).not.toMatch(/(?![\t\n])[\p{Cc}\u202e]/u);
});
