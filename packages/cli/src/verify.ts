import { UserError } from '@threadwise/contracts';
import { findWorkspace } from '@threadwise/pipeline';
import { recompute, type Recomputed, storesOf } from '@threadwise/runner';
import { checkStore, removeFaults } from '@threadwise/store';
import { display, printable, printResult } from './display.ts';
import { openRun } from './open-run.ts';
import { counted } from './quantities.ts';

interface VerifyOptions {
  recompute?: string[];
  repair?: boolean;
  json?: boolean;
}

/** Exits with 1 if a fault is left, a file could not be read, or a task gave other bytes. */
export async function verify(name: string | undefined, options: VerifyOptions): Promise<void> {
  const run = name === undefined ? undefined : openRun(name);
  if (options.recompute && !run)
    throw new UserError(
      'Name the pipeline whose task is to be recomputed: `threadwise verify <name> --recompute <task>`.',
    );
  const stores = [];
  for (const store of run ? [run.pipeline.store] : workspaceStores())
    stores.push({ store, ...(await checkStore(store)) });
  const faults = stores.flatMap(({ faults }) => faults);
  if (options.repair) for (const { store, faults } of stores) await removeFaults(store, faults);
  const recomputed: Recomputed[] = [];
  for (const id of options.recompute ?? []) recomputed.push(await recompute(run!, id));

  const lines = stores.flatMap(({ store, blobs, records, absentWeights, faults }) => [
    `${store}: ${counted(records, 'record')}, ${counted(blobs, 'file')}, ${counted(faults.length, 'fault')}.`,
    ...faults.map(({ path, fault }) => `  ${path}: ${printable(fault)}`),
    ...(absentWeights > 0
      ? [`  Models whose weights are fetched or trained when needed: ${absentWeights}.`]
      : []),
  ]);
  if (stores.length === 0) lines.push('There is no store yet.');
  if (faults.length > 0) {
    lines.push(
      `${options.repair ? 'These are now removed' : 'A run never reads a damaged file, and `--repair` removes them'}. The next run makes again what it needs.`,
    );
  }
  const unreadable = stores.flatMap(({ unreadable }) => unreadable);
  if (unreadable.length > 0) {
    lines.push('These could not be read, and are never removed. Check the disk, and verify again:');
    for (const path of unreadable) lines.push(`  ${path}`);
  }
  lines.push(...recomputed.flatMap(describeComparison));
  await printResult(options.json ? JSON.stringify({ stores, recomputed }) : lines.join('\n'));
  const differs = recomputed.some(({ differences }) => differences.length > 0);
  if (differs || unreadable.length > 0 || (faults.length > 0 && !options.repair)) process.exitCode = 1;
}

function workspaceStores(): Iterable<string> {
  const { stores, broken } = storesOf(findWorkspace('.'));
  for (const name of broken)
    display.warn(
      `pipelines/${printable(name)}.yaml is wrong. If it has a store of its own, that is not checked.`,
    );
  return stores.keys();
}

function describeComparison({ id, differences, facts }: Recomputed): string[] {
  if (differences.length === 0) return [`${id} gave the same bytes again.`];
  const device = ({ device = 'cpu' }: Recomputed['facts']['stored']) => printable(String(device));
  return [
    `${id} gave other bytes (stored: ${device(facts.stored)}; now: ${device(facts.again)}). Bytes repeat only on one kind of CPU, with one number of threads.`,
    ...differences.map(({ name, stored, again }) => `  ${name}: ${stored ?? 'none'} and ${again ?? 'none'}`),
  ];
}
