import { createRandom } from '@threadwise/random';
import { VOCABULARY } from '@threadwise/synthetic';

export interface Tagged {
  id: string;
  text: string;
  /** Which of three tags it has. */
  tags: number[];
}

const [CUES, FILLERS] = [VOCABULARY.slice(0, 3), VOCABULARY.slice(3)];
/** Tags depend on each other: the first two never meet. */
const SETS = [[0], [1], [2], [0, 2], [1, 2]];

/** Synthetic texts in the tiny encoder's words. Each tag has a word of its own, which gives it away. */
export function taggedTexts(count: number, seed = ''): Tagged[] {
  const random = createRandom('tagged', seed);
  return Array.from({ length: count }, (_, i) => {
    const tags = SETS[i % SETS.length]!;
    const fillers = Array.from({ length: 3 }, () => random.pick(FILLERS));
    const words = [...fillers, ...tags.flatMap((tag) => [CUES[tag]!, CUES[tag]!])];
    return { id: `${seed}${i}`, text: random.shuffle(words).join(' '), tags };
  });
}

const lines = (rows: unknown[][]) => `${rows.map((row) => row.join(',')).join('\n')}\n`;

/** A plain table whose last quarter is the test split, and which has no validation split. */
export function taggedTable(texts: readonly Tagged[]): string {
  const rows = texts.map(({ id, text, tags }, i) => [
    id,
    text,
    `"[${tags.map((tag) => `""tag ${tag}""`).join()}]"`,
    i < 0.75 * texts.length ? 'train' : 'test',
  ]);
  return lines([['id', 'text', 'label', 'split'], ...rows]);
}

/** The first sheet of the Brexit Blog Corpus, as CSV. */
export function brexitLayout(count: number): string {
  const stances = ['certainty', 'uncertainty', 'source of knowledge'];
  const header = 'Utterance ID No,Utterance,Stance category,second stance category,third,fourth,fifth';
  const cells = (tags: number[]) => Array.from({ length: 5 }, (_, i) => stances[tags[i] ?? -1] ?? '');
  return lines([[header], ...taggedTexts(count).map(({ id, text, tags }) => [id, text, ...cells(tags)])]);
}

/** all_data_tweet_text.csv, with `count` tweets for each pair of targets. */
export function electionLayout(count: number): string {
  const pairs = [
    ['Donald Trump', 'Hilary Clinton'],
    ['Donald Trump', 'Ted Cruz'],
    ['Hilary Clinton', 'Bernie Sanders'],
  ];
  const rows = pairs.flatMap(([left, right], pair) =>
    taggedTexts(count, String(pair)).map(({ text, tags }, i) => [
      text,
      left,
      ['FAVOR', 'AGAINST', 'NONE'][tags[0]!],
      right,
      tags.includes(2) ? 'AGAINST' : 'FAVOR',
      ['Train', 'Train', 'Dev', 'Test'][i % 4],
    ]),
  );
  return lines([['Tweet,Target 1,Stance 1,Target 2,Stance 2,Test/Train/Dev'], ...rows]);
}

/** MFTC_V3_Text.json, with `count` tweets in each domain. Of three annotators, one always dissents. */
export function mftcLayout(count: number): string {
  const domains = ['ALM', 'Baltimore', 'BLM', 'Davidson', 'Election', 'MeToo', 'Sandy'];
  const tweet = ({ id, text, tags }: Tagged) => {
    const vote = tags.map((tag) => ['care', 'harm', 'loyalty'][tag]).join();
    const annotations = [vote, 'non-moral', vote].map((annotation, i) => ({
      annotator: `annotator0${i}`,
      annotation,
    }));
    return { tweet_id: id, tweet_text: text, annotations };
  };
  return JSON.stringify(
    domains.map((Corpus, i) => ({ Corpus, Tweets: taggedTexts(count, String(i + 1)).map(tweet) })),
  );
}
