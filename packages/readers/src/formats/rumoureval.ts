import { basename, dirname, join } from 'node:path';
import { bySplit, type Split, SPLITS, UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Post, Reader } from '../corpus.ts';
import { kindOf, readJsonFile } from '../files.ts';
import { count, type Repairs } from '../repairs.ts';
import { mergeRows } from '../repeated-ids.ts';
import { knownAuthor, MAX_TEXT_LENGTH } from '../values.ts';
import { listFolder } from './export-files.ts';
import { chooseSubset } from './subsets.ts';
import { tweetSchema, unescapeHtml } from './tweet.ts';

interface ThreadFiles {
  structure: string;
  source: string;
  replies: string[];
}

interface RumourEvalInputs {
  keys: Record<Split, string>;
  twitter: ThreadFiles[];
  reddit: ThreadFiles[];
}

type Unplaced = Omit<Post, 'split'>;

const KEY_FILES = { train: 'train-key.json', validation: 'dev-key.json', test: 'final-eval-key.json' };
const REMEDY =
  'Unpack the training and test archives of RumourEval 2019 there, and put final-eval-key.json beside them.';

/** Which of the test posts are scored. The shared task scores all, and Penzo et al. the replies on Twitter. */
const TEST_SETS = new Map<string, (post: Unplaced) => boolean>([
  ['shared-task', () => true],
  ['twitter-replies', ({ id, parent }) => isTweet(id) && parent !== null],
]);

const keySchema = z.object({ subtaskaenglish: z.record(z.string(), z.string()) });

const text = z.string().max(MAX_TEXT_LENGTH).nullish();
/** A comment, a submission, or a "more" stub, which has an id and nothing else. */
const thing = z.object({
  id: z.string(),
  author: z.string().nullish(),
  created_utc: z.coerce.number().nullish(),
  title: text,
  selftext: text,
  body: text,
});
const listing = z.object({ children: z.tuple([z.object({ data: thing })], z.unknown()) });
const redditSchema = z.object({ data: z.union([listing, thing]) }).transform(({ data }): Unplaced => {
  const { id, author, created_utc, title, selftext, body } = 'id' in data ? data : data.children[0].data;
  return {
    id,
    parent: null,
    author: knownAuthor(author ?? ''),
    time: typeof created_utc === 'number' ? created_utc * 1000 : null,
    text: unescapeHtml([title, selftext, body].filter(Boolean).join('\n')),
  };
});

/** SemEval-2019 Task 7, subtask A, in its original layout: a folder for each thread and a file for each post. */
export const rumourEval: Reader<RumourEvalInputs> = {
  settings: ['parts', 'trees', 'subset'],
  recognises: async ({ path }, isFolder) =>
    isFolder && (await listFolder(path)).some((name) => /^rumoureval-2019|-key\.json$/.test(name)),

  async locate({ path, parts = ['twitter'] }) {
    if ((await kindOf(path)) !== 'folder') throw new UserError(`There is no folder ${path}. ${REMEDY}`);
    // An archive made on a Mac has a hidden twin of each file.
    const names = (await listFolder(path, true)).filter((name) => /^[^.].*\.json$/.test(basename(name)));
    const keys = bySplit((split) => {
      const name = names.find((candidate) => basename(candidate) === KEY_FILES[split]);
      if (name === undefined) throw new UserError(`${path} holds no ${KEY_FILES[split]}. ${REMEDY}`);
      return join(path, name);
    });

    const folders = groupBy(names, dirname);
    const filesIn = (folder: string) => (folders.get(folder) ?? []).map((name) => join(path, name));
    const threadsOf = (part: 'twitter' | 'reddit') => {
      if (!parts.includes(part)) return [];
      const structures = names.filter(
        (name) =>
          basename(name) === 'structure.json' && /(?:^|[\\/])reddit-/.test(name) === (part === 'reddit'),
      );
      if (structures.length === 0) throw new UserError(`${path} holds no ${part} thread. ${REMEDY}`);
      return structures.map((name) => {
        const [source] = filesIn(join(dirname(name), 'source-tweet'));
        if (!source)
          throw new UserError(`${join(path, dirname(name))} has no file in source-tweet. ${REMEDY}`);
        return { structure: join(path, name), source, replies: filesIn(join(dirname(name), 'replies')) };
      });
    };
    return { keys, twitter: threadsOf('twitter'), reddit: threadsOf('reddit') };
  },

  async read({ keys, twitter, reddit }, { trees, subset = 'shared-task' }, repairs) {
    const isScored = chooseSubset(dirname(keys.test), TEST_SETS, subset);
    const labelled = new Map<string, { label: string; split: Split }>();
    for (const split of SPLITS) {
      const { subtaskaenglish } = await readJsonFile(keys[split], keySchema, 'the labels of subtask A');
      for (const [id, label] of Object.entries(subtaskaenglish)) labelled.set(id, { label, split });
    }

    const limit = pLimit(16);
    const readThreads = (threads: ThreadFiles[], schema: z.ZodType<Unplaced>, expected: string) =>
      limit.map(threads, async ({ structure, source, replies }) => {
        const posts: Unplaced[] = [];
        for (const path of [source, ...replies]) posts.push(await readJsonFile(path, schema, expected));
        const tree = await readJsonFile(structure, z.looseObject({}), 'a tree of ids');
        return attach(posts, tree, trees === 'restored', repairs).map((post) => ({
          ...post,
          ...(labelled.get(post.id) ?? { label: null, split: null }),
          place: dirname(structure),
        }));
      });
    const threads = [
      await readThreads(twitter, tweetSchema(), 'a tweet'),
      await readThreads(reddit, redditSchema, 'a Reddit post'),
    ];
    const rows = threads
      .flat(2)
      .map((row) => (row.split === 'test' && !isScored(row) ? { ...row, label: null } : row));

    // The keys label both parts.
    const found = new Set(rows.map(({ id }) => id));
    const isRead = (id: string) => (isTweet(id) ? twitter : reddit).length > 0;
    count(repairs, 'absent-target', [...labelled.keys()].filter((id) => isRead(id) && !found.has(id)).length);
    return mergeRows(dirname(keys.test), rows, repairs);
  },
};

/** Only tweets have long numeric ids. */
function isTweet(id: string): boolean {
  return /^\d{8,}$/.test(id);
}

/** Gives the posts of a thread, of which the first is the initial claim, their parents. */
function attach(posts: Unplaced[], tree: object, restore: boolean, repairs: Repairs): Unplaced[] {
  const root = posts[0]!.id;
  const present = new Set(posts.map(({ id }) => id));
  const places = new Map<string, { ancestor: string; direct: boolean }>();
  const waiting = [{ replies: tree as unknown, ancestor: root, direct: false }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (typeof next.replies !== 'object' || next.replies === null) continue;
    for (const [id, replies] of Object.entries(next.replies)) {
      const direct = present.has(id);
      if (direct) places.set(id, next);
      else count(repairs, 'absent-message');
      waiting.push({ replies, ancestor: direct ? id : next.ancestor, direct });
    }
  }

  return posts.map((post) => {
    if (post.id === root) return { ...post, parent: null };
    const { ancestor, direct } = places.get(post.id) ?? { ancestor: root, direct: false };
    if (restore && post.parent !== null && post.parent !== ancestor && present.has(post.parent)) {
      count(repairs, 'restored-parent');
      return post;
    }
    if (!direct) count(repairs, 'reattached-orphan');
    return { ...post, parent: ancestor };
  });
}
