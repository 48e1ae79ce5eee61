import { UserError } from '@threadwise/contracts';
import type { IngestSettings } from '../corpus.ts';
import { type ColumnRule, type Columns, fold } from './columns.ts';

type Names = NonNullable<IngestSettings['columns']>;
/** `thread` is a conversation that only keeps its rows together, and says nothing of what they answer. */
export type Field = keyof Names | 'thread';
export type PostField = keyof NonNullable<IngestSettings['postColumns']>;
export type LabelField = keyof NonNullable<IngestSettings['labelColumns']>;

const AUTHOR_NAMES = 'author_name username author_username screen_name user_screen_name user_login';
const CONVERSATIONS = 'conversation_id dialogue_id dialog_id chat_id thread_id';
const POST_IDS = 'post_id submission_id article_id story_id topic_id thread_id';

/** In the order in which they are looked for. */
const SYNONYMS: Record<Field, string> = {
  id: 'message_id comment_id post_id tweet_id status_id utterance_id',
  parent_id:
    'parent reply_to reply_to_id in_reply_to in_reply_to_id in_reply_to_status_id in_reply_to_tweet_id parent_comment_id parent_message_id parent_post_id reply_to_message_id',
  // Any of these tells the authors apart, and an id does so best.
  author: `author_id user_id speaker_id sender_id user speaker sender ${AUTHOR_NAMES}`,
  author_name: AUTHOR_NAMES,
  time: 'timestamp created_at created_utc created posted_at date datetime',
  date: 'day',
  text: 'body content message comment full_text tweet utterance sentence comment_text',
  label: 'labels stance class category annotation',
  split: 'set subset partition',
  post_id: `link_id ${POST_IDS}`,
  conversation: CONVERSATIONS,
  thread: `conversation ${CONVERSATIONS} discussion_id root_id link_id submission_id`,
  position: 'turn turn_id turn_index turn_number utterance_index',
  context: 'parent_text parent_body parent_comment previous_text',
  meta: '',
};

const TRAITS: Partial<Record<Field, Partial<ColumnRule>>> = {
  author: { ranked: true },
  author_name: { ranked: true },
  date: { ranked: true },
  text: { required: true },
  // Partly labelled data and new messages are read with the settings of the labelled data.
  label: { list: true, dispensable: true, weak: ['class', 'category'] },
  post_id: { ranked: true },
  conversation: { ranked: true, unless: ['parent_id', 'post_id'] },
  thread: { ranked: true, unless: ['post_id', 'conversation'] },
  position: { ranked: true },
  meta: { dispensable: true, shares: true },
  context: { list: true, unless: ['parent_id', 'post_id', 'conversation'] },
};

/** The key that names a field's column. */
export function settingOf(field: string): string {
  return field === 'thread' ? 'conversation' : field;
}

export function ruleOf(field: Field): ColumnRule {
  return { synonyms: SYNONYMS[field].match(/\S+/g) ?? [], ...TRAITS[field] };
}

function withNames<Key extends string>(
  setting: string,
  rules: Record<Key, ColumnRule>,
  names: Partial<Record<Key, ColumnRule['named']>> = {},
): Columns<Key> {
  for (const field of Object.keys(rules) as Key[]) rules[field].named = names[field];
  return {
    rules,
    remedy: (field) => `Call the right column ${field}, or name it in data.${setting}.${settingOf(field)}.`,
  };
}

/** Comments that have a table of posts name their post, so `post_id` is then not their own id. */
export function messageColumns(given: Names, hasPosts: boolean): Columns<Field> {
  // Metadata is read only where it is asked for.
  const { conversation, context, meta = false as const } = given;
  if (meta) checkMetadata(meta, given);
  const names = context
    ? { ...given, meta, conversation: false as const, thread: conversation }
    : { ...given, meta, thread: conversation === false ? conversation : undefined };
  const fields = Object.keys(SYNONYMS) as Field[];
  const rules = Object.fromEntries(fields.map((field) => [field, ruleOf(field)])) as Record<
    Field,
    ColumnRule
  >;
  if (!hasPosts) return withNames('columns', rules, { ...names, post_id: false });
  rules.id.synonyms = rules.id.synonyms.filter((name) => name !== 'post_id');
  return withNames('columns', rules, names);
}

/** Authors would be stored and profiled, and labels would give the answer away. */
function checkMetadata(meta: string, { author, author_name: name, label }: Names): void {
  const { synonyms, weak } = ruleOf('label');
  const barred = {
    author: ['author', ...ruleOf('author').synonyms, author, name],
    label: ['label', label, ...synonyms.filter((other) => !weak!.includes(other))].flat(),
  };
  for (const [field, names] of Object.entries(barred)) {
    if (names.some((other) => other && fold(other) === fold(meta)))
      throw new UserError(
        `data.columns.meta names the column of the ${field}, which no input may show. Name another.`,
      );
  }
}

export function postColumns(names: IngestSettings['postColumns']): Columns<PostField> {
  const rules = {
    id: { required: true, ranked: true, synonyms: POST_IDS.split(' ') },
    author: ruleOf('author'),
    time: ruleOf('time'),
    title: { synonyms: ['headline', 'subject'] },
    text: { synonyms: [...ruleOf('text').synonyms, 'selftext'] },
    split: ruleOf('split'),
  };
  return withNames('postColumns', rules, names);
}

export function labelColumns(names: IngestSettings['labelColumns']): Columns<LabelField> {
  const rules = {
    id: { ...ruleOf('id'), required: true },
    split: ruleOf('split'),
    label: { ...ruleOf('label'), required: true },
  };
  return withNames('labelColumns', rules, names);
}
