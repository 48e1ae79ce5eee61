import type { DataSettings } from '@threadwise/contracts';
import { withoutPointZero } from './values.ts';

export function tidyLabel(label: string): string {
  return withoutPointZero(label.normalize('NFC').trim().replace(/\s+/g, ' '));
}

/** Equal for two spellings of one label. */
export function labelKey(label: string): string {
  return tidyLabel(label.normalize('NFKC'))
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');
}

/** As data.where compares. */
export function isAmong(value: string, wanted: readonly string[]): boolean {
  return wanted.map(labelKey).includes(labelKey(value));
}

/** By the key of each label that data.mergeLabels names, the name that it takes. */
export function mergedNames({ mergeLabels = [] }: Pick<DataSettings, 'mergeLabels'>): Map<string, string> {
  return new Map(
    mergeLabels.flatMap(({ from, to }) =>
      from.map((label) => [labelKey(String(label)), tidyLabel(String(to))] as const),
    ),
  );
}
