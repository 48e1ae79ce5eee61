/** Synthetic debates in the layouts of the two Twitter corpora. The labels that debates lack are arbitrary. */
import type { Claim, Debate } from '@threadwise/synthetic';

type Write = (file: string, content: string) => void;

const FIRST_ID = 2n ** 59n;

function tweetsOf(debates: Debate[]) {
  const ids = new Map(debates.flat().map((claim, i) => [claim, String(FIRST_ID + BigInt(i))]));
  const idOf = (claim: Claim) => ids.get(claim)!;
  const tweetOf = (claim: Claim) =>
    JSON.stringify({
      id_str: idOf(claim),
      text: claim.text,
      user: { id_str: claim.author },
      created_at: new Date(claim.time).toISOString(),
      in_reply_to_status_id_str: claim.parent && idOf(claim.parent),
    });
  return { idOf, tweetOf };
}

export function writeRumourEval(write: Write, debates: Debate[]): void {
  const { idOf, tweetOf } = tweetsOf(debates);
  const keys = ['train-key', 'train-key', 'train-key', 'dev-key', 'final-eval-key'];
  for (const key of new Set(keys)) {
    const labels = debates
      .filter((_, thread) => keys[thread % keys.length] === key)
      .flat()
      .map((claim, i) => [
        idOf(claim),
        (claim.label === 'counter' ? ['deny', 'query'] : ['support', 'comment'])[i % 2],
      ]);
    if (key === 'final-eval-key') labels.push(['reddit1', 'query']);
    write(`${key}.json`, JSON.stringify({ subtaskaenglish: Object.fromEntries(labels) as object }));
  }
  const reddit = 'rumoureval-2019-test-data/reddit-test-data/reddit1';
  write(`${reddit}/structure.json`, JSON.stringify({ reddit1: [] }));
  write(
    `${reddit}/source-tweet/reddit1.json`,
    JSON.stringify({ data: { id: 'reddit1', title: 'Is it so?' } }),
  );
  for (const debate of debates) {
    const folder = `rumoureval-2019-training-data/twitter-english/topic/${idOf(debate[0]!)}`;
    const tree = (parent: Claim | null): object =>
      Object.fromEntries(
        debate.filter((claim) => claim.parent === parent).map((claim) => [idOf(claim), tree(claim)]),
      );
    write(`${folder}/structure.json`, JSON.stringify(tree(null)));
    for (const claim of debate) {
      write(`${folder}/${claim.parent ? 'replies' : 'source-tweet'}/${idOf(claim)}.json`, tweetOf(claim));
    }
  }
}

export function writeContextAbuse(write: Write, debates: Debate[]): void {
  const { idOf, tweetOf } = tweetsOf(debates);
  const context = ({ parent }: Claim): string[] => (parent ? [...context(parent), idOf(parent)] : []);
  const rows = debates
    .flat()
    .filter(({ parent }) => parent)
    .map((claim) => [idOf(claim), Number(claim.label === 'counter'), ...context(claim)].join('\t'));
  write('annotations_context_ids.tsv', rows.join('\n'));
  write('tweets.jsonl', debates.flat().map(tweetOf).join('\n'));
}
