import { basename } from 'node:path';
import { UserError } from '@threadwise/contracts';
import * as z from 'zod';
import type { IngestSettings, Reader } from '../corpus.ts';
import { checkShape } from '../files.ts';
import { isObject, jsonObjects, keysIn } from '../json.ts';
import { isAmong } from '../label-spellings.ts';
import { holdsReplies, REPLY_LISTS } from '../nested-replies.ts';
import { count, type Repairs } from '../repairs.ts';
import { isWrapped } from '../table/implied.ts';
import { nestedText } from '../table/label-lists.ts';
import { withoutKind } from '../table/shapes/paths.ts';
import { bySplitName } from '../table/table-files.ts';
import { knownAuthor } from '../values.ts';
import { type ExportInputs, filesAt, hasKey, headOf, locateExport, sourceOf } from './export-files.ts';
import { joinPosts, type JsonPost, longValue, shortValue } from './json-posts.ts';
import { unescapeHtml } from './tweet.ts';

/** Monthly dumps are like RC_2006-01 and RS_2006-01, and a subreddit's like name_comments and name_submissions. */
const DUMP = /^R[CS]_|comments|submissions|posts/i;
const PACKED = /\.(?:zst|xz|bz2)$/;
const UNREAD = /\.(?:xz|bz2)$/;
const EXPECTED = 'a Reddit comment or submission; for another layout, set data.format: table';

const common = { id: shortValue.min(1), author: shortValue.nullish(), created_utc: shortValue.nullish() };
const commentSchema = z.object({
  ...common,
  body: longValue.nullable(),
  parent_id: shortValue
    .regex(/^t[13]_.|^\d{1,30}$|^$/, 'Expected an id that starts with t1_ or t3_')
    .nullish(),
  link_id: shortValue.nullish(),
});
const submissionSchema = z.object({ ...common, title: longValue.nullable(), selftext: longValue.nullish() });

/** Comments and submissions as JSON Lines, in the layout of Pushshift's dumps. */
export const reddit: Reader<ExportInputs> = {
  settings: ['labelKey', 'where'],
  async recognises(data) {
    const files = await filesAt(data, DUMP);
    if (data.columns || bySplitName(files)) return false;
    const head = await headOf(files);
    if (head === '') return files.some((file) => PACKED.test(file) && DUMP.test(basename(file)));
    if (isWrapped(keysIn(head))) return false;
    const prefixed = (key: string) => new RegExp(`"${key}" *: *"t[13]_`).test(head);
    return (
      hasKey(head, 'selftext') ||
      (hasKey(head, 'link_id') &&
        (prefixed('parent_id') || (prefixed('link_id') && hasKey(head, 'body') && hasKey(head, 'parent_id'))))
    );
  },

  async locate(data) {
    const { files } = await locateExport(
      data,
      DUMP,
      'a dump, or a folder of files like RC_2006-01 and RS_2006-01',
    );
    const all = new Set(files);
    const needed = files.filter((file) => !PACKED.test(file) || !all.has(file.replace(PACKED, '')));
    const packed = needed.find((file) => UNREAD.test(file));
    if (packed === undefined) return { files: needed };
    throw new UserError(`${packed} is packed, and only gzip and zstd are read. Unpack it.`);
  },

  read: ({ files }, settings, repairs) =>
    joinPosts(sourceOf(files), postsIn(files, settings, repairs), settings, repairs, withoutPrefix),
};

async function* postsIn(
  files: string[],
  { where = {} }: IngestSettings,
  repairs: Repairs,
): AsyncGenerator<JsonPost> {
  const filters = Object.entries(where).map(([key, values]) => ({
    key,
    values: [values].flat().map(String),
  }));
  // Parsing takes far longer than a search. JSON may escape any character but these.
  const patterns = filters.flatMap(({ values }) =>
    values.every((value) => /^\w+$/.test(value)) ? new RegExp(values.join('|'), 'i') : [],
  );
  const mayMatter =
    patterns.length > 0 ? (line: string) => patterns.every((pattern) => pattern.test(line)) : undefined;
  let kept = 0;
  for (const file of files) {
    for await (const { place, origin, value } of jsonObjects(file, mayMatter)) {
      if (
        !filters.every(({ key, values }) =>
          isAmong(nestedText((value as Record<string, unknown>)[key]), values),
        )
      )
        continue;
      kept++;
      yield* withComments(value, { place, origin }, repairs);
    }
  }
  if (kept === 0 && filters.length > 0)
    throw new UserError(
      `No message of ${sourceOf(files)} is left by data.where. Check the spelling of its keys and values.`,
    );
}

/** Scripts around PRAW often save the comments inside what they answer. */
function* withComments(
  fields: object,
  at: Pick<JsonPost, 'place' | 'origin'>,
  repairs: Repairs,
  holder?: Thing,
): Generator<JsonPost> {
  const thing = readThing({ parent_id: holder?.id, link_id: holder?.conversation, ...fields }, at.place);
  const { author, created_utc: time = null, text, ...ids } = thing;
  yield { ...ids, ...at, fields, time, author: knownAuthor(author ?? ''), text: unescapeHtml(text) };
  if (!holdsReplies(fields)) return;
  const lists = Object.entries(fields).flatMap(([key, value]): unknown =>
    REPLY_LISTS.includes(key) ? value : [],
  );
  const comments = lists.filter(isObject).filter((comment) => 'body' in comment && 'id' in comment);
  if (comments.length === 0) count(repairs, 'nested-replies');
  for (const comment of comments) yield* withComments(comment, at, repairs, thing);
}

type Thing = ReturnType<typeof readThing>;

/** Its ids are full names: t1_ starts a comment's, and t3_ a submission's. */
function readThing(value: Record<string, unknown>, place: string) {
  const fullName = (kind: string, id: string) => (id.startsWith(kind) ? id : kind + id);
  // In a table of both kinds, a comment may carry its submission's title.
  const isOwnLink = withoutKind(nestedText(value.link_id ?? value.id)) === withoutKind(nestedText(value.id));
  if (!value.parent_id && (isOwnLink || !('body' in value))) {
    const { id, title, selftext, ...rest } = checkShape(place, value, submissionSchema, EXPECTED);
    const name = fullName('t3_', id);
    return {
      ...rest,
      id: name,
      parent: null,
      conversation: name,
      text: [title, selftext].map((part) => part?.trim()).join('\n'),
    };
  }
  const { id, body, parent_id, link_id, ...rest } = checkShape(place, value, commentSchema, EXPECTED);
  const conversation = link_id ? fullName('t3_', link_id) : null;
  // Pushshift writes the submission as null, and some ids as their value in base 10.
  const number = /^\d+$/.test(parent_id ?? '') ? BigInt(parent_id!).toString(36) : undefined;
  const named =
    number === undefined ? parent_id : conversation === `t3_${number}` ? conversation : `t1_${number}`;
  return {
    ...rest,
    id: fullName('t1_', id),
    parent: (named ?? '') || conversation,
    conversation,
    text: body ?? '',
  };
}

/** Ids are as in the files' own id field. The two kinds are numbered apart, so a submission may need its prefix. */
function withoutPrefix(present: Set<string>) {
  return (name: string) => {
    const bare = name.slice(3);
    return !present.has(name) || (name.startsWith('t3_') && present.has(`t1_${bare}`)) ? name : bare;
  };
}
