import * as z from 'zod';
import { checkShape } from '../files.ts';
import { isObject, jsonObjects } from '../json.ts';
import { holdsReplies } from '../nested-replies.ts';
import { count, type Repairs } from '../repairs.ts';
import { namesOf, tweetSchema, userSchema } from './tweet.ts';

const EXPECTED = 'a tweet of Twitter API v1.1 or v2, or a response of v2';
/** What a stream sends between tweets, and a response with no tweet in it. */
const NOTICES = [
  'delete',
  'limit',
  'scrub_geo',
  'status_withheld',
  'warning',
  'disconnect',
  'errors',
  'meta',
];

const object = z.custom<Record<string, unknown>>(isObject, 'Expected an object');
const responseSchema = z.object({
  data: z.union([object, z.array(object)]),
  includes: z
    .object({
      tweets: z.array(object).optional(),
      posts: z.array(object).optional(),
      users: z.array(userSchema).optional(),
    })
    .optional(),
});

/** Every tweet in a file, with the object that it was read from. The same tweet may come several times. */
export async function* readTweets(path: string, repairs: Repairs) {
  const schema = tweetSchema();
  for await (const { place, origin, value } of jsonObjects(path)) {
    const isTweet = 'id' in value || 'id_str' in value;
    if (!isTweet && !('data' in value) && NOTICES.some((key) => key in value)) {
      count(repairs, 'notice-line');
      continue;
    }
    const response = !isTweet && 'data' in value ? value : { data: value };
    const { data, includes } = checkShape(place, response, responseSchema, EXPECTED);
    const users = new Map(includes?.users?.map((user) => [user.id ?? '', namesOf(user)]));
    const tweets = [data, includes?.tweets ?? includes?.posts ?? []].flat();
    for (const fields of tweets.concat(tweets.flatMap(embeddedParents))) {
      const tweet = checkShape(place, fields, schema, EXPECTED);
      if (holdsReplies(fields)) count(repairs, 'nested-replies');
      yield {
        tweet: { ...tweet, names: users.get(tweet.author ?? '') ?? tweet.names },
        place,
        origin,
        fields,
      };
    }
  }
}

/** `twarc2 flatten` puts the tweet that is answered inside its reference. */
function embeddedParents(fields: Record<string, unknown>): Record<string, unknown>[] {
  return referencesOf(fields).filter((tweet) => tweet.type === 'replied_to' && 'text' in tweet);
}

export function referencesOf(fields: Record<string, unknown>): Record<string, unknown>[] {
  const references = fields.referenced_tweets ?? fields.referenced_posts;
  return Array.isArray(references) ? references.filter(isObject) : [];
}
