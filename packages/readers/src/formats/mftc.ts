import { basename } from 'node:path';
import { MULTILABEL, UserError } from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { groupBy, tally } from '@threadwise/lists';
import * as z from 'zod';
import type { Reader } from '../corpus.ts';
import { readJsonFile, requireFile } from '../files.ts';
import { labelKey } from '../label-spellings.ts';
import { count, type Repairs } from '../repairs.ts';
import { ALONE, mergeRows } from '../repeated-ids.ts';
import { MAX_TEXT_LENGTH, MAX_VALUE_LENGTH } from '../values.ts';
import { chooseSubset } from './subsets.ts';
import { unescapeHtml } from './tweet.ts';

const MORAL = 'authority betrayal care cheating degradation fairness harm loyalty purity subversion';
/** What the corpus's download script writes for a tweet that is gone. */
const NO_TEXT = 'no tweet text available';
const FILE = 'MFTC_V3_Text.json, the Moral Foundations Twitter Corpus with its texts';
const LAYOUT =
  'a list of objects with Corpus and Tweets, each tweet with tweet_id, tweet_text and annotations';

const tweetSchema = z.object({
  tweet_id: z.union([z.string().min(1).max(MAX_VALUE_LENGTH), z.int('Write an id above 2^53 as a string')]),
  tweet_text: z.string().max(MAX_TEXT_LENGTH).nullish(),
  annotations: z.array(z.object({ annotation: z.string().max(MAX_VALUE_LENGTH) })),
});
const fileSchema = z.array(z.object({ Corpus: z.string(), Tweets: z.array(tweetSchema) }));

/** The Moral Foundations Twitter Corpus (Hoover et al. 2020): annotators' votes, and a task for each domain. */
export const mftc: Reader<{ json: string }> = {
  settings: ['subset'],
  recognises: ({ path }, isFolder) => !isFolder && /^mftc_v\d.*\.json/i.test(basename(path)),
  locate: async ({ path }) => ({ json: await requireFile(path, `data.path to ${FILE}`) }),

  async read({ json: path }, { subset }, repairs) {
    const domains = groupBy(await readJsonFile(path, fileSchema, LAYOUT), ({ Corpus }) => Corpus);
    const tweets = chooseSubset(path, domains, subset).flatMap(({ Tweets }) => Tweets);
    const present = tweets.filter(({ tweet_text }) => tweet_text && tweet_text !== NO_TEXT);
    if (present.length === 0) throw new UserError(`${path} holds no tweet_text. Set data.path to ${FILE}.`);
    count(repairs, 'absent-target', tweets.length - present.length);

    const rows = present.map(({ tweet_id, tweet_text, annotations }) => ({
      ...ALONE,
      place: `${path}, tweet ${tweet_id}`,
      id: String(tweet_id),
      text: unescapeHtml(tweet_text!),
      label: vote(annotations, repairs),
    }));
    return { ...mergeRows(path, rows, repairs), labelling: MULTILABEL };
  },
};

/** The moral labels that at least half of the annotators gave. */
function vote(annotations: { annotation: string }[], repairs: Repairs): string | null {
  const moral = MORAL.split(' ');
  const votes = tally(
    annotations.flatMap(({ annotation }) => [...new Set(annotation.split(',').map(labelKey))]),
  );
  for (const [name, voters] of votes) {
    if (![...moral, 'non-moral', ''].includes(name)) count(repairs, 'unknown-vote', voters);
  }
  const agreed = moral.filter((name) => votes.has(name) && 2 * votes.get(name)! >= annotations.length);
  if (agreed.length > 0) return joinLabel(MULTILABEL, agreed);
  count(repairs, 'no-majority');
  return null;
}
