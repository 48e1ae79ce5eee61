import { chunks } from '@threadwise/lists';
import { franc } from 'franc-min';

/** A message alone is too short to tell its language by, so several are judged together. */
const SAMPLES = 20;
const LEAST_MESSAGES = 40;
const SAMPLE_LENGTH = 2000;
const LEAST_LENGTH = 200;

/** An English vocabulary has no tokens for most of these, so a few already matter. */
const MOST_OF_OTHER_SCRIPTS = 0.1;

/** Whether the text is mostly in other languages, or partly in other scripts. Too little text counts as English. */
export function needsMultilingual(texts: readonly string[]): boolean {
  const samples = chunks(texts, Math.max(LEAST_MESSAGES, Math.ceil(texts.length / SAMPLES))).map((some) =>
    some
      .slice(0, SAMPLE_LENGTH)
      .join(' ')
      .replace(/@USER|HTTPURL/g, '')
      .slice(0, SAMPLE_LENGTH),
  );
  const count = (pattern: RegExp) => samples.join().match(pattern)?.length ?? 0;
  if (count(/(?!\p{Script=Latin})\p{L}/gu) > MOST_OF_OTHER_SCRIPTS * count(/\p{L}/gu)) return true;
  const languages = samples
    .map((sample) => franc(sample, { minLength: LEAST_LENGTH }))
    .filter((language) => language !== 'und');
  return languages.filter((language) => language !== 'eng').length > languages.length / 2;
}
