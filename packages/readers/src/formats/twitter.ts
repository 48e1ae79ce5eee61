// A file is tweets if its start has one of Twitter's own keys, and none of a table's names for the parent.
import { UserError } from '@threadwise/contracts';
import type { Reader } from '../corpus.ts';
import { keysIn } from '../json.ts';
import type { Repairs } from '../repairs.ts';
import { isWrapped } from '../table/implied.ts';
import { ruleOf } from '../table/message-columns.ts';
import { fold } from '../table/paths-in-cells.ts';
import { bySplitName } from '../table/table-files.ts';
import { readId } from '../values.ts';
import { type ExportInputs, filesAt, hasKey, headOf, locateExport, sourceOf } from './export-files.ts';
import { joinPosts, type JsonPost } from './json-posts.ts';
import { readTweets, referencesOf } from './tweet-lines.ts';

const LINES = /\.(?:jsonl?|ndjson)(?:\.gz|\.zst)?$/i;
const OWN_KEYS = [
  'id_str',
  'in_reply_to_status_id_str',
  'referenced_tweets',
  'edit_history_tweet_ids',
  'referenced_posts',
  'edit_history_post_ids',
  'newest_id',
];
/** A table's names for the parent, but for the one that Twitter has too. */
const PARENT_NAMES = new Set(
  ['parent_id', ...ruleOf('parent_id').synonyms].filter((key) => key !== 'in_reply_to_status_id').map(fold),
);

/** Recognition sees only the start of a file, where a tool's own links may all be null. A quote is no reply. */
function addedParent(fields: Record<string, unknown>, place: string): string | null {
  if (fields.is_quote_status === true || referencesOf(fields).length > 0) return null;
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value !== 'string' || !PARENT_NAMES.has(fold(name))) continue;
    const id = readId(value.trim(), name, place);
    if (/^[1-9]\d*$/.test(id)) return id;
  }
  return null;
}

/** Tweets of API v1.1 or v2, or whole responses of v2, as JSON Lines. */
export const twitter: Reader<ExportInputs> = {
  settings: ['labelKey'],
  async recognises(data) {
    const files = await filesAt(data, LINES);
    // Files named after splits are tables, or their splits would be lost.
    const head = data.columns || bySplitName(files) ? '' : await headOf(files);
    if (!hasKey(head, ...OWN_KEYS) || hasKey(head, 'parent_id') || isWrapped(keysIn(head))) return false;
    const parents = [...head.matchAll(/"([\w -]{1,40})" *: *(["\d-])?/g)].filter(([, name]) =>
      PARENT_NAMES.has(fold(name!)),
    );
    if (parents.length === 0) return true;
    if (parents.some(([, , startOfId]) => startOfId)) return false;
    throw new UserError(
      `${files[0]!} has Twitter's keys, and also "${parents[0]![1]!}", which in a table names the parent. ` +
        'Set data.format (or --format) to twitter or table.',
    );
  },
  locate: (data) => locateExport(data, LINES, 'a JSON Lines file of tweets, or a folder of them'),

  read: ({ files }, settings, repairs) =>
    joinPosts(sourceOf(files), postsIn(files, repairs), settings, repairs),
};

async function* postsIn(files: string[], repairs: Repairs): AsyncGenerator<JsonPost> {
  for (const file of files) {
    for await (const { tweet, place, origin, fields } of readTweets(file, repairs))
      yield { ...tweet, parent: tweet.parent ?? addedParent(fields, place), place, origin, fields };
  }
}
