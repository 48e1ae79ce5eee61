import { basename } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import type { Corpus, Post, Reader } from '../corpus.ts';
import { readText, requireFile } from '../files.ts';
import { count, type Repairs } from '../repairs.ts';
import { mergeRows, type Row } from '../repeated-ids.ts';
import { readId } from '../values.ts';
import { readTweets } from './tweet-lines.ts';

interface Annotation {
  target: string;
  label: string;
  /** Oldest first. */
  context: string[];
}

const TWEETS = 'your own download of the tweets, as JSON Lines of Twitter API v1.1 or v2';

/** ContextAbuse (Menini, Palmero Aprosio and Tonelli 2021) has only ids and labels, which are joined to the user's tweets. */
export const contextAbuse: Reader<{ ids: string; tweets: string }> = {
  settings: ['tweets'],
  recognises: ({ path, tweets }, isFolder) =>
    !isFolder && (tweets !== undefined || /^annotations_(?:no)?context_ids\.tsv$/.test(basename(path))),

  async locate({ path, tweets }) {
    const ids = await requireFile(
      path,
      'data.path to annotations_context_ids.tsv, from https://github.com/dhfbk/twitter-abusive-context-dataset',
    );
    if (tweets === undefined) throw new UserError(`${path} holds only ids. Set data.tweets to ${TWEETS}.`);
    return { ids, tweets: await requireFile(tweets, `data.tweets to ${TWEETS}`) };
  },

  async read(inputs, _, repairs) {
    const annotations = readAnnotations(inputs.ids, await readText(inputs.ids), repairs);
    const tweets = await tweetsById(inputs.tweets, repairs);
    const found = annotations.filter(({ target }) => tweets.has(target));
    if (found.length === 0) {
      throw new UserError(
        `${inputs.tweets} holds none of the ${annotations.length} target tweets of ${inputs.ids}. Set data.tweets to ${TWEETS}.`,
      );
    }
    count(repairs, 'absent-target', annotations.length - found.length);
    const absent = found.flatMap(({ context }) => context.filter((id) => !tweets.has(id)));
    count(repairs, 'absent-message', new Set(absent).size);
    return { source: inputs.ids, ...joinChains(found, tweets) };
  },
};

/** Tweet ids rise with time, and exceed 2^53. */
function compareIds(a: string, b: string): number {
  return a.length - b.length || compareText(a, b);
}

function readAnnotations(path: string, text: string, repairs: Repairs): Annotation[] {
  const annotations = new Map<string, Annotation>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const place = `${path}, line ${index + 1}`;
    const cells = line.split(/[\s,;"]+/).filter(Boolean);
    if (cells.length === 0) continue;
    const [target = '', flag = '', ...listed] = cells.map((cell) => readId(cell, 'id', place));
    if (!/^[01]$/.test(flag) || ![target, ...listed].every((id) => /^\d+$/.test(id))) {
      throw new UserError(
        `${place}: expected a tweet id, the label 0 or 1, and the ids of the context. Use ContextAbuse's file as it is published.`,
      );
    }
    const context = [...new Set(listed)].filter((id) => compareIds(id, target) < 0).sort(compareIds);
    const annotation = { target, label: flag === '1' ? 'abusive' : 'not abusive', context };
    if (context.join() !== listed.join()) count(repairs, 'disordered-context');

    const earlier = annotations.get(target);
    if (earlier && JSON.stringify(earlier) !== JSON.stringify(annotation)) {
      throw new UserError(
        `${place}: the tweet ${target} already has another label or context. Keep one row.`,
      );
    }
    if (earlier) count(repairs, 'repeated-id');
    annotations.set(target, annotation);
  }
  return [...annotations.values()].sort((a, b) => compareIds(a.target, b.target));
}

async function tweetsById(path: string, repairs: Repairs): Promise<Map<string, Post>> {
  const rows: Row[] = [];
  for await (const { tweet, place } of readTweets(path, repairs))
    rows.push({ ...tweet, place, label: null, split: null });
  return new Map(mergeRows(path, rows, repairs).posts.map((post) => [post.id, post]));
}

/**
 * Rows share a message where their chains agree from the start. A tweet that recurs below another start, as the
 * published contexts are cut short, is a message there too, with -2, -3... after its id and a link to the first.
 */
function joinChains(annotations: Annotation[], tweets: Map<string, Post>): Omit<Corpus, 'source'> {
  const posts = new Map<string, Post>();
  const copies = new Map<string, number>();
  const links: [string, string][] = [];
  const items = annotations.map(({ target, label, context }) => {
    let parent: string | null = null;
    for (const tweet of [...context.filter((id) => tweets.has(id)), target]) {
      const key: string = `${String(parent)} ${tweet}`;
      if (!posts.has(key)) {
        const copy = (copies.get(tweet) ?? 0) + 1;
        const id = copy === 1 ? tweet : `${tweet}-${copy}`;
        copies.set(tweet, copy);
        posts.set(key, { ...tweets.get(tweet)!, id, parent, conversation: null });
        if (copy > 1) links.push([tweet, id]);
      }
      parent = posts.get(key)!.id;
    }
    // A target whose whole context is absent is still a reply.
    if (!context.some((id) => tweets.has(id))) posts.get(`null ${target}`)!.parent = context.at(-1) ?? null;
    return { id: target, message: parent!, label, split: null };
  });
  return { posts: [...posts.values()], items, links, parentsAreSure: true };
}
