import * as z from 'zod';
import { parseDate, type Readings } from '../dates.ts';
import { isObject } from '../json.ts';
import { MAX_TEXT_LENGTH, MAX_VALUE_LENGTH } from '../values.ts';

const text = z.string().max(MAX_TEXT_LENGTH).nullish();
const name = z.string().max(MAX_VALUE_LENGTH).nullish();
const id = z.string().regex(/^\d{1,30}$/, 'Expected a tweet id with all its digits');
/** Where numbers were not read as they are written, an id that is one has lost digits, and its _str twin is used. */
const exactId = z.union([name, z.number().transform(() => undefined)]).optional();

/** R writes an absent list as {}. */
const references = z
  .preprocess(
    (value) => (isObject(value) && Object.keys(value).length === 0 ? null : value),
    z.array(z.object({ type: z.string(), id })).nullish(),
  )
  .optional();

export const userSchema = z.object({ id: exactId, id_str: name, screen_name: name, username: name, name });

export function namesOf(user: z.infer<typeof userSchema> | null | undefined): string[] {
  return [user?.screen_name, user?.username, user?.name].filter((known) => typeof known === 'string');
}

/** Twitter's and Reddit's APIs escape these three characters and no others. */
export function unescapeHtml(escaped: string): string {
  return escaped.replace(/&(amp|lt|gt);/g, (_, entity) =>
    entity === 'amp' ? '&' : entity === 'lt' ? '<' : '>',
  );
}

/** A tweet of API v1.1 or v2, as a post. Its id may be given in any way that keeps every digit. */
export function tweetSchema() {
  const days = new Map<string, Readings>();
  const time = z
    .string()
    .max(100)
    .transform((written) => parseDate(written, days)['day-first'])
    .pipe(z.number("Expected a time in Twitter's form or ISO 8601"));
  return z
    .object({
      id_str: name,
      id: exactId,
      text,
      full_text: text,
      extended_tweet: z.object({ full_text: text }).nullish(),
      note_tweet: z.object({ text }).nullish(),
      note_post: z.object({ text }).nullish(),
      user: userSchema.nullish(),
      author: userSchema.nullish(),
      author_id: name,
      created_at: time.nullish(),
      in_reply_to_status_id_str: name,
      in_reply_to_status_id: exactId,
      referenced_tweets: references,
      referenced_posts: references,
      conversation_id: exactId,
    })
    .transform(({ user, author, ...tweet }) => ({
      id: tweet.id_str ?? tweet.id,
      parent:
        tweet.in_reply_to_status_id_str ??
        tweet.in_reply_to_status_id ??
        (tweet.referenced_tweets ?? tweet.referenced_posts)?.find(({ type }) => type === 'replied_to')?.id ??
        null,
      conversation: tweet.conversation_id ?? null,
      author: user?.id_str ?? user?.id ?? tweet.author_id ?? author?.id ?? user?.screen_name ?? null,
      names: namesOf(user ?? author),
      time: tweet.created_at ?? null,
      text:
        tweet.extended_tweet?.full_text ??
        (tweet.note_tweet ?? tweet.note_post)?.text ??
        tweet.full_text ??
        tweet.text,
    }))
    .pipe(
      z.object({
        id,
        parent: id.nullable(),
        conversation: z.string().nullable(),
        author: z.string().nullable(),
        names: z.array(z.string()),
        time: z.number().nullable(),
        text: z.string().transform(unescapeHtml),
      }),
    );
}
