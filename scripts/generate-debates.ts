import { parseArgs } from 'node:util';
import { DEMO_DEBATES, generateDebates, writeDebatesCsv, writeDebatesSdk } from '@threadwise/synthetic';

const USAGE = `Usage: npx tsx scripts/generate-debates.ts <file.csv | folder> [options]

Writes synthetic debates: a message table to a .csv file, or the SDK layout to a folder.
Without options it writes the demo's data.

  --threads <n>     threads
  --seed <n>        another seed gives other debates
  --replies <n>     mean replies in a thread
  --max-depth <n>   greatest depth of a reply
  --sentences <n>   sentences in a reply
  --unplanted       make authors and times independent of labels`;

function stop(problem: string): never {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const text = { type: 'string' } as const;
  const numbers = { threads: text, seed: text, replies: text, 'max-depth': text, sentences: text };
  try {
    return parseArgs({ options: { ...numbers, unplanted: { type: 'boolean' } }, allowPositionals: true });
  } catch (error) {
    return stop((error as Error).message);
  }
}

const { values, positionals } = readArguments();
const path = positionals.length === 1 ? positionals[0]! : stop('Name one file or folder to write.');

function whole(name: Exclude<keyof typeof values, 'unplanted'>, least = 1): number | undefined {
  const value = values[name];
  if (value === undefined) return undefined;
  if (!/^\d+$/.test(value) || Number(value) < least) stop(`--${name} needs a whole number from ${least}.`);
  return Number(value);
}

const debates = generateDebates({
  threads: whole('threads') ?? DEMO_DEBATES.threads,
  seed: whole('seed', 0) ?? DEMO_DEBATES.seed,
  planted: !values.unplanted,
  replies: whole('replies'),
  maxDepth: whole('max-depth') ?? DEMO_DEBATES.maxDepth,
  sentences: whole('sentences'),
});
await (path.endsWith('.csv') ? writeDebatesCsv : writeDebatesSdk)(path, debates);
console.log(`Wrote ${debates.length} synthetic debates, ${debates.flat().length} claims, to ${path}.`);
