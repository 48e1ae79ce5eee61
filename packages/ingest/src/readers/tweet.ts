import * as z from 'zod';
import { parseDate, type Readings } from '../dates.ts';
import { MAX_TEXT_LENGTH } from '../values.ts';

const text = z.string().max(MAX_TEXT_LENGTH).nullish();
const name = z.string().nullish();
const id = z.string().regex(/^\d+$/, 'Expected a tweet id with all its digits');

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
      id: z.unknown().optional(),
      text,
      full_text: text,
      extended_tweet: z.object({ full_text: text }).nullish(),
      note_tweet: z.object({ text }).nullish(),
      user: z.object({ id_str: name, screen_name: name }).nullish(),
      author_id: name,
      created_at: time.nullish(),
      in_reply_to_status_id_str: name,
    })
    .transform((tweet) => ({
      id: tweet.id_str ?? tweet.id,
      parent: tweet.in_reply_to_status_id_str ?? null,
      author: tweet.user?.id_str ?? tweet.author_id ?? tweet.user?.screen_name ?? null,
      time: tweet.created_at ?? null,
      text: tweet.extended_tweet?.full_text ?? tweet.note_tweet?.text ?? tweet.full_text ?? tweet.text,
    }))
    .pipe(
      z.object({
        id,
        parent: z.string().nullable(),
        author: z.string().nullable(),
        time: z.number().nullable(),
        text: z.string().transform(unescapeHtml),
      }),
    );
}
