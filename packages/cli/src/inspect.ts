import {
  bySplit,
  compareText,
  type DataSettings,
  type DataSummary,
  INPUT_NEEDS,
  INPUTS,
  type Input,
  SPLITS,
} from '@threadwise/contracts';
import { locateData, readData, splitProblems } from '@threadwise/ingest';
import { featureWarnings } from '@threadwise/pipeline';
import stringWidth from 'fast-string-width';
import { display } from './display.ts';
import { printable, printResult } from './output.ts';
import { findSubject } from './subject.ts';

export async function inspect(
  nameOrPath: string,
  options: { format?: DataSettings['format']; json?: boolean },
): Promise<void> {
  const { summary } = await readData(await locateData(findSubject(nameOrPath, options.format).data));
  await printResult(options.json ? JSON.stringify(asJson(summary)) : asText(summary));
  for (const { message } of splitProblems(summary)) display.warn(message);
  for (const message of featureWarnings(summary, INPUT_NEEDS['tc+u+t'])) display.warn(message);
}

/** From the plainest to the fullest. */
export function supportedInputs({ features }: DataSummary): Input[] {
  return INPUTS.filter((input) => INPUT_NEEDS[input].every((feature) => features.includes(feature)));
}

/** Each label with its items in each split. */
function labelCounts({ splits }: DataSummary): [string, number[]][] {
  const counts = new Map<string, number[]>();
  SPLITS.forEach((split, i) => {
    for (const { label, items } of splits[split].labels) {
      counts.set(label, (counts.get(label) ?? [0, 0, 0]).with(i, items));
    }
  });
  return [...counts].sort(([a], [b]) => compareText(a, b));
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function asJson(summary: DataSummary) {
  return {
    ...summary,
    items: bySplit((split) => summary.splits[split].items),
    labels: Object.fromEntries(labelCounts(summary).map(([label, counts]) => [label, sum(counts)])),
    repairs: Object.fromEntries(summary.repairs.map(({ kind, count }) => [kind, count])),
    inputs: supportedInputs(summary),
  };
}

function asText(summary: DataSummary): string {
  const { layout, synthetic, messages, threads, splitMethod, splits, repairs } = summary;
  const row = (name: string, counts: number[]) => [name, ...[...counts, sum(counts)].map(String)];
  const longest = SPLITS.map((split) =>
    splits[split].chainLengths.reduce((most, { claims }) => Math.max(most, claims), 0),
  );
  const table = [
    [`${splitMethod} split`, ...SPLITS, 'all'],
    row(
      'threads',
      SPLITS.map((split) => splits[split].threads),
    ),
    row(
      'items',
      SPLITS.map((split) => splits[split].items),
    ),
    ...labelCounts(summary).map(([label, counts]) => row(`  ${printable(label)}`, counts)),
    ['longest chain', ...[...longest, Math.max(...longest)].map(String)],
  ];
  return [
    `${counted(messages, 'message')} in ${counted(threads, 'thread')} (format: ${layout}${synthetic ? '; synthetic data' : ''})`,
    `Inputs that it supports: ${supportedInputs(summary).join(', ')}`,
    '',
    ...aligned(table),
    '',
    repairs.length === 0 ? 'Nothing needed repair.' : 'Repairs:',
    ...repairs.map(({ kind, count, rule }) => `  ${kind} (${count}): ${rule}`),
  ].join('\n');
}

/** Names to the left, numbers to the right. */
function aligned(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, i) => rows.reduce((most, row) => Math.max(most, stringWidth(row[i]!)), 0));
  const pad = (cell: string, i: number) => {
    const spaces = ' '.repeat(widths[i]! - stringWidth(cell));
    return i === 0 ? cell + spaces : spaces + cell;
  };
  return rows.map((row) => row.map(pad).join('  '));
}
