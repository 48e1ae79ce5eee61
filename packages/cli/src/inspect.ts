import {
  type Agreement,
  bySplit,
  type DataSummary,
  type Labelling,
  SCORE_NAMES,
  SPLITS,
  supportedInputs,
} from '@threadwise/contracts';
import {
  type Advice,
  advise,
  adviseOnChains,
  classCounts,
  readData,
  readThreads,
  smallSplitWarnings,
} from '@threadwise/ingest';
import { sum } from '@threadwise/lists';
import { buildGraph } from '@threadwise/pipeline';
import { locateData } from '@threadwise/readers';
import { inputWarnings, splitWarnings, usesValidation } from '@threadwise/runner';
import { aligned } from './aligned.ts';
import { columnLines } from './column-lines.ts';
import type { DataFlags } from './data-flags.ts';
import { display, printable, printResult } from './display.ts';
import { counted } from './quantities.ts';
import { findSubject } from './subject.ts';

export async function inspect(nameOrPath: string, options: DataFlags & { json?: boolean }): Promise<void> {
  const subject = findSubject(nameOrPath, options);
  const source = await locateData(subject.data);
  const { splits, summary, whyUnlabelled } = await readData(source, { allowUnlabelled: true });
  const advice = whyUnlabelled
    ? adviseOnChains([(await readThreads(source)).forest])
    : advise(splits, summary);
  await printResult(options.json ? JSON.stringify(asJson(summary, advice)) : asText(summary, advice));

  const graph = buildGraph(subject);
  for (const message of [
    ...(whyUnlabelled ? [whyUnlabelled] : splitWarnings(graph, summary)),
    ...smallSplitWarnings(summary, usesValidation(graph)),
    ...inputWarnings(graph, summary),
  ])
    display.warn(message);
}

/** Each class with its items in each split. */
function labelCounts({ splits, labelling }: DataSummary): [string, number[]][] {
  const counts = SPLITS.map((split) => classCounts(labelling, splits[split].labels));
  const all = classCounts(
    labelling,
    SPLITS.flatMap((split) => splits[split].labels),
  );
  return Array.from(all.keys(), (name) => [name, counts.map((ofSplit) => ofSplit.get(name) ?? 0)]);
}

function asJson(summary: DataSummary, advice: Advice[]) {
  return {
    ...summary,
    items: bySplit((split) => summary.splits[split].items),
    labels: Object.fromEntries(labelCounts(summary).map(([label, counts]) => [label, sum(counts)])),
    repairs: Object.fromEntries(summary.repairs.map(({ kind, count }) => [kind, count])),
    inputs: supportedInputs(summary.features),
    advice,
  };
}

function asText(summary: DataSummary, advice: Advice[]): string {
  const { layout, synthetic, labelling, messages, threads, splits, repairs } = summary;
  const notes = [
    `format: ${layout}`,
    labelling.task !== 'single-label' && labelling.task,
    synthetic && 'synthetic data',
  ];
  const hasItems = SPLITS.some((split) => splits[split].items > 0);
  return [
    `${counted(messages, 'message')} in ${counted(threads, 'thread')} (${notes.filter(Boolean).join('; ')})`,
    ...columnLines(summary),
    `Inputs that it supports: ${supportedInputs(summary.features).join(', ')}`,
    ...(hasItems ? ['', ...aligned(splitTable(summary))] : []),
    ...(summary.agreement ? ['', agreementLine(summary.agreement, labelling)] : []),
    '',
    repairs.length === 0 ? 'Nothing needed repair.' : 'Repairs:',
    ...repairs.map(({ kind, count, rule }) => `  ${kind} (${count}): ${rule}`),
    ...(advice.length > 0 ? ['', 'Advice:'] : []),
    ...advice.map(({ topic, message }) => `  ${topic}: ${printable(message)}`),
  ].join('\n');
}

function agreementLine({ messages, votes, alpha, annotatorScore }: Agreement, { task }: Labelling): string {
  return (
    `${counted(votes, 'vote')} on ${counted(messages, 'message')}: ${alpha === null ? 'all are the same' : `Krippendorff's alpha is ${alpha.toFixed(3)}`}, ` +
    `and one annotator has a ${SCORE_NAMES[task]} of ${annotatorScore.toFixed(1)} against the others.`
  );
}

function splitTable(summary: DataSummary): string[][] {
  const { splitMethod, splits } = summary;
  const row = (name: string, counts: number[]) => [name, ...[...counts, sum(counts)].map(String)];
  const sizes = (key: 'threads' | 'items') => SPLITS.map((split) => splits[split][key]);
  const longest = SPLITS.map((split) =>
    splits[split].chainLengths.reduce((most, { claims }) => Math.max(most, claims), 0),
  );
  return [
    [`${splitMethod} split`, ...SPLITS, 'all'],
    row('threads with items', sizes('threads')),
    row('items', sizes('items')),
    ...labelCounts(summary).map(([label, counts]) => row(`  ${printable(label)}`, counts)),
    ['longest chain', ...[...longest, Math.max(...longest)].map(String)],
  ];
}
