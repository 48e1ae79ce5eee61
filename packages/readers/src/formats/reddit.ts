import { basename } from 'node:path';
import { UserError } from '@threadwise/contracts';
import * as z from 'zod';
import type { Reader } from '../corpus.ts';
import { checkShape } from '../files.ts';
import { jsonObjects } from '../json.ts';
import { holdsReplies } from '../nested-replies.ts';
import { count, type Repairs } from '../repairs.ts';
import { bySplitName } from '../table/table-files.ts';
import { knownAuthor } from '../values.ts';
import { type ExportInputs, filesAt, hasKey, headOf, locateExport, sourceOf } from './export-files.ts';
import { joinPosts, type JsonPost, longValue, shortValue } from './json-posts.ts';
import { unescapeHtml } from './tweet.ts';

/** Monthly dumps are like RC_2006-01 and RS_2006-01, and a subreddit's like name_comments and name_submissions. */
const DUMP = /^R[CS]_|comments|submissions|posts/i;
const PACKED = /\.(?:zst|xz|bz2)$/;
const EXPECTED = 'a Reddit comment or submission; for another layout, set data.format: table';

const common = { id: shortValue.min(1), author: shortValue.nullish(), created_utc: shortValue.nullish() };
const commentSchema = z.object({
  ...common,
  body: longValue.nullable(),
  parent_id: shortValue.regex(/^t[13]_./, 'Expected an id that starts with t1_ or t3_'),
  link_id: shortValue.nullish(),
});
const submissionSchema = z.object({ ...common, title: longValue.nullable(), selftext: longValue.nullish() });

/** Comments and submissions as JSON Lines, in the layout of Pushshift's dumps. */
export const reddit: Reader<ExportInputs> = {
  settings: ['labelKey'],
  async recognises(data) {
    const files = await filesAt(data, DUMP);
    if (data.columns || bySplitName(files)) return false;
    if (files.some((file) => PACKED.test(file) && DUMP.test(basename(file)))) return true;
    const head = await headOf(files);
    return hasKey(head, 'selftext') || (hasKey(head, 'link_id') && /"parent_id" *: *"t[13]_/.test(head));
  },

  async locate(data) {
    const { files } = await locateExport(
      data,
      DUMP,
      'a dump, or a folder of files like RC_2006-01 and RS_2006-01',
    );
    const all = new Set(files);
    const packed = files.find((file) => PACKED.test(file) && !all.has(file.replace(PACKED, '')));
    if (packed === undefined) return { files: files.filter((file) => !PACKED.test(file)) };
    throw new UserError(
      `${packed} is packed, and only gzip is read. Unpack it: for .zst, with zstd -d --long=31.`,
    );
  },

  read: ({ files }, settings, repairs) =>
    joinPosts(sourceOf(files), postsIn(files, repairs), settings, repairs, withoutPrefix),
};

async function* postsIn(files: string[], repairs: Repairs): AsyncGenerator<JsonPost> {
  for (const file of files) {
    for await (const { place, origin, value: fields } of jsonObjects(file)) {
      const { author, created_utc: time = null, text, ...ids } = readThing(fields, place);
      if (holdsReplies(fields)) count(repairs, 'nested-replies');
      yield {
        ...ids,
        place,
        origin,
        fields,
        time,
        author: knownAuthor(author ?? ''),
        text: unescapeHtml(text),
      };
    }
  }
}

/** Its ids are full names: t1_ starts a comment's, and t3_ a submission's. */
function readThing(value: object, place: string) {
  const fullName = (kind: string, id: string) => (id.startsWith(kind) ? id : kind + id);
  // In a table of both kinds, a comment may carry its submission's title.
  if (!('parent_id' in value && value.parent_id)) {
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
  return { ...rest, id: fullName('t1_', id), parent: parent_id, conversation, text: body ?? '' };
}

/** Ids are as in the files' own id field. The two kinds are numbered apart, so a submission may need its prefix. */
function withoutPrefix(present: Set<string>) {
  return (name: string) => {
    const bare = name.slice(3);
    return !present.has(name) || (name.startsWith('t3_') && present.has(`t1_${bare}`)) ? name : bare;
  };
}
