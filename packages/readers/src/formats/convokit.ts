import { basename, dirname, join } from 'node:path';
import { UserError } from '@threadwise/contracts';
import * as z from 'zod';
import type { Reader } from '../corpus.ts';
import { checkShape, kindOf } from '../files.ts';
import { isObject, jsonObjects } from '../json.ts';
import { knownAuthor, readId } from '../values.ts';
import { filesAt, locateExport } from './export-files.ts';
import { joinPosts, type JsonPost, longValue, shortValue } from './json-posts.ts';
import { unescapeHtml } from './tweet.ts';

const UTTERANCES = /^utterances\.jsonl?(?:\.gz)?$/i;

/** The key on disk is reply-to, and the manual's is reply_to. Old corpora have user and root. */
const utteranceSchema = z.object({
  id: shortValue.min(1),
  text: longValue.nullable(),
  'reply-to': shortValue.nullish(),
  reply_to: shortValue.nullish(),
  speaker: shortValue.nullish(),
  user: shortValue.nullish(),
  conversation_id: shortValue.nullish(),
  root: shortValue.nullish(),
  timestamp: shortValue.nullish(),
  meta: z.custom<object>(isObject, 'Expected an object').nullish(),
});
const conversationSchema = z.object({ title: longValue.nullish(), split: z.unknown().optional() });

/** A corpus as the Cornell Conversational Analysis Toolkit saves it. */
export const convoKit: Reader<{ utterances: string; conversations?: string }> = {
  settings: ['labelKey', 'dates', 'timeUnit'],
  recognises: async (data) =>
    !data.columns && (await filesAt(data, UTTERANCES)).some((file) => UTTERANCES.test(basename(file))),

  async locate(data) {
    const { files } = await locateExport(data, UTTERANCES, 'the folder that holds utterances.jsonl');
    if (new Set(files.map((file) => dirname(file))).size > 1) {
      throw new UserError(
        `${data.path} matches several corpora. Name the folder of one, or merge them in ConvoKit.`,
      );
    }
    const utterances = files.at(-1)!;
    const conversations = join(dirname(utterances), 'conversations.json');
    return (await kindOf(conversations)) === 'file' ? { utterances, conversations } : { utterances };
  },

  read: ({ utterances, conversations }, settings, repairs) =>
    joinPosts(utterances, postsIn(utterances, conversations), settings, repairs),
};

async function* postsIn(path: string, conversationsPath?: string): AsyncGenerator<JsonPost> {
  const conversations = await readConversations(conversationsPath);
  for await (const { place, value } of jsonObjects(path)) {
    const utterance = checkShape(place, value, utteranceSchema, 'an utterance of ConvoKit');
    const parent = readId(utterance['reply-to'] ?? utterance.reply_to ?? '', 'reply-to', place) || null;
    const conversation = utterance.conversation_id ?? utterance.root ?? null;
    const { title, split } = conversations.get(conversation) ?? {};
    const meta = utterance.meta ?? {};
    const text = [parent === null && title, utterance.text].filter(Boolean).join('\n');
    yield {
      place,
      id: readId(utterance.id, 'id', place),
      parent,
      conversation,
      author: knownAuthor(utterance.speaker ?? utterance.user ?? ''),
      time: utterance.timestamp ?? null,
      // ConvoKit's Reddit corpora keep the escapes of Reddit's API.
      text: 'subreddit' in meta ? unescapeHtml(text) : text,
      fields: split === undefined ? meta : { split, ...meta },
    };
  }
}

async function readConversations(path: string | undefined) {
  const conversations = new Map<string | null, z.infer<typeof conversationSchema>>();
  for await (const { place, value } of path === undefined ? [] : jsonObjects(path)) {
    for (const [id, entry] of Object.entries(value) as [string, unknown][]) {
      // Old corpora have the metadata itself in place of { meta, vectors }.
      const meta = isObject(entry) && isObject(entry.meta) ? entry.meta : entry;
      conversations.set(id, checkShape(place, meta, conversationSchema, 'metadata for each conversation'));
    }
  }
  return conversations;
}
