/** `tsx bench/exports.ts [messages]`: the time and memory of `inspect` on synthetic exports of that size, and of ten times it. */
import { execFileSync, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const size = Number(process.argv[2] ?? 20_000);
const message = (n: number) => ({
  id: `m${n}`,
  author: `u${n % 97}`,
  text: `Message number ${n} says much the same.`,
  label: n % 3 ? 'for' : 'against',
});
const linked = (n: number) => ({ ...message(n), parent_id: n % 10 ? `m${n - 1}` : null });
const vote = (n: number, rater: number) => ((n + rater) % 7 ? message(n).label : 'unsure');
const tree = (n: number): object => ({ ...message(n), replies: n % 10 < 9 ? [tree(n + 1)] : [] });

/** The lines that each message adds. */
const KINDS: Record<string, (n: number) => object[]> = {
  'a row a vote': (n) => [0, 1, 2].map((rater) => ({ ...linked(n), rater, label: vote(n, rater) })),
  'Label Studio': (n) => [
    {
      data: linked(n),
      annotations: [0, 1, 2].map((by) => ({
        completed_by: by,
        result: [{ value: { choices: [vote(n, by)] } }],
      })),
    },
  ],
  'nested replies': (n) => (n % 10 ? [] : [tree(n)]),
  conversations: (n) =>
    n % 10 ? [] : [{ turns: Array.from({ length: 10 }, (_, turn) => message(n + turn)) }],
  'a .zst dump, of which 100 comments are kept': (n) =>
    Array.from({ length: 10 }, (_, copy) => ({
      id: (10 * n + copy).toString(36),
      body: hash('sha256', `${n} ${copy}`),
      link_id: 't3_a',
      parent_id: 't3_a',
      subreddit: n < 10 ? 'kept' : 'other',
    })),
};

const folder = mkdtempSync(join(tmpdir(), 'threadwise-'));
const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
for (const [kind, linesOf] of Object.entries(KINDS)) {
  const figures = [size, 10 * size].map((messages) => {
    const input = Array.from({ length: messages }, (_, n) =>
      linesOf(n)
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(''),
    ).join('');
    const isDump = kind.includes('.zst');
    const path = join(folder, 'export');
    writeFileSync(path, isDump ? execFileSync('zstd', ['--long=31'], { input, maxBuffer: Infinity }) : input);
    const command = [
      join(import.meta.dirname, '../packages/cli/src/bin.js'),
      'inspect',
      path,
      ...(isDump ? ['--set', 'where.subreddit=kept'] : []),
    ];
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ['--import', report, ...command], {
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    return `${((performance.now() - start) / 1000).toFixed(1)} s, ${Math.round(Number(/\d+$/.exec(stderr.trim())![0]) / 1000)} MB`;
  });
  console.log(`${kind}: ${figures.join('; ')}`);
}
rmSync(folder, { recursive: true });
