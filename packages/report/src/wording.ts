import type { Results, Spread } from '@threadwise/contracts';

/** Shown where there is no value. */
export const BLANK = '–';

/** Scores are shown to one decimal, as in Penzo et al. */
export function fixed(value: number, digits = 1): string {
  return value.toFixed(digits);
}

/** Always signed, even as −0.0: whether an interval ends below zero is the very thing that is read off it. */
export function signed(value: number): string {
  return `${value < 0 ? '−' : value > 0 ? '+' : ''}${fixed(Math.abs(value))}`;
}

/** One run has no standard deviation, and "± 0.0" would claim that it has. */
export function sdOf(value: Spread | null | undefined): number | null {
  return value && value.n > 1 ? value.sd : null;
}

export function spread(value: Spread): string {
  const sd = sdOf(value);
  return sd === null ? fixed(value.mean) : `${fixed(value.mean)} ± ${fixed(sd)}`;
}

export function interval({ low, high }: { low: number; high: number }): string {
  return `${signed(low)} to ${signed(high)}`;
}

export function pValue(p: number): string {
  return p < 0.001 ? '< 0.001' : fixed(p, 3);
}

/** A training setting, with small rates written as 7.5e-6. */
export function setting(value: string | number | null): string {
  if (typeof value !== 'number') return value ?? 'none';
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(4));
  return rounded > 0 && rounded < 0.001 ? rounded.toExponential() : String(rounded);
}

export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** A percent that follows from a setting. It keeps the digits that were set: a 99.99% interval is no 100% one. */
export function percent(value: number): string {
  return `${Number(value.toPrecision(10))}%`;
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** "a", "a and b", "a, b and c". */
export function listed(parts: string[], conjunction = 'and'): string {
  return parts.length < 2
    ? parts.join('')
    : `${parts.slice(0, -1).join(', ')} ${conjunction} ${parts.at(-1)!}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What the bootstrap draws. */
export function testUnit({ data }: Pick<Results, 'data'>): string {
  return data.hasReplies ? 'thread' : 'text';
}

/** What one item is given. */
export function wholeLabel({ task }: Results): string {
  return task === 'single-label' ? 'label' : 'combination of labels';
}

export const SYNTHETIC_NOTICE =
  'The data is synthetic. These numbers show how the method behaves, and say nothing about real discussions.';
