import { rm } from 'node:fs/promises';
import { groupBy, sum } from '@threadwise/lists';
import { findWorkspace } from '@threadwise/pipeline';
import { type StoreGarbage, surveyGarbage } from '@threadwise/runner';
import { display, printable, printResult } from './display.ts';
import { builtPrograms } from './programs.ts';
import { describeBytes } from './quantities.ts';

interface GcOptions {
  delete?: boolean;
  forget?: string[];
  json?: boolean;
}

export async function gc(options: GcOptions): Promise<void> {
  // Making room must not download an encoder. A pipeline whose encoder is not here keeps what it last used.
  process.env.HF_HUB_OFFLINE = '1';
  const tools = { programs: builtPrograms(), observer: display };
  const stores = await surveyGarbage(findWorkspace('.'), tools, options.forget ?? []);
  const garbage = stores.flatMap(({ garbage }) => garbage);
  const total = describeSize(garbage);
  if (!options.json && stores.length > 0) await printResult(stores.flatMap(describeStore).join('\n'));
  if (options.delete) for (const { path } of garbage) await rm(path, { recursive: true, force: true });

  if (options.json) return printResult(JSON.stringify({ deleted: options.delete ?? false, stores }));
  if (garbage.length === 0) return printResult('Nothing to free.');
  return printResult(
    options.delete ? `Freed ${total}.` : `Nothing was deleted. Add --delete to free ${total}.`,
  );
}

function describeStore({ store, garbage, unsure, gone, others }: StoreGarbage): string[] {
  const rows = [...groupBy(garbage, ({ what }) => what)].map(([wanted, items]) => {
    const kinds = [...new Set(items.flatMap(({ kind }) => kind ?? []))].sort();
    const counts = kinds.map((kind) => `${items.filter((item) => item.kind === kind).length} ${kind}`);
    return `${wanted}: ${items.length}, ${describeSize(items)}${kinds.length > 0 ? ` (${counts.join(', ')})` : ''}`;
  });
  const lines = [
    ...rows.map((row) => `Unneeded ${row}`),
    ...gone.map((pipeline) => `Among them are those of ${pipeline}, which no longer uses this store.`),
    ...unsure.map(({ pipeline, reason }) => `Kept: what ${pipeline} last used (${reason}).`),
    ...others.map((workspace) => `Kept: what the workspace ${workspace} last used. --forget drops it.`),
  ];
  return [store, ...lines.map((line) => `  ${printable(line)}`)];
}

function describeSize(items: { bytes: number }[]): string {
  return describeBytes(sum(items.map(({ bytes }) => bytes)));
}
