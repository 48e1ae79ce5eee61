import { chunks } from '@threadwise/lists';
import { franc } from 'franc-min';

/** A message alone is too short to tell its language by, so several are judged together. */
const SAMPLES = 20;
const LEAST_MESSAGES = 40;
const SAMPLE_LENGTH = 2000;
const LEAST_LENGTH = 200;

/** Whether over a quarter of the text is in another language. Too little text counts as English. */
export function needsMultilingual(texts: readonly string[]): boolean {
  const languages = chunks(texts, Math.max(LEAST_MESSAGES, Math.ceil(texts.length / SAMPLES)))
    .map((some) =>
      some
        .slice(0, SAMPLE_LENGTH)
        .join(' ')
        .replace(/@USER|HTTPURL/g, '')
        .slice(0, SAMPLE_LENGTH),
    )
    .map((sample) => franc(sample, { minLength: LEAST_LENGTH }))
    .filter((language) => language !== 'und');
  return languages.filter((language) => language !== 'eng').length > languages.length / 4;
}
