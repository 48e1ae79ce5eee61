import { UserError } from '@threadwise/contracts';
import type { IngestSettings } from '../corpus.ts';
import type { ColumnNames, ColumnRule, Columns } from './columns.ts';
import type { Implied, Names } from './implied.ts';
import { OUTER_CONVERSATION } from './layout.ts';
import { type Markup, unmarked } from './markup.ts';
import type { Preferences } from './tools.ts';
import { fold } from './paths-in-cells.ts';

/** `thread` is a conversation that only keeps its rows together, and says nothing of what they answer. */
export type Field = keyof Names | 'thread';
export type PostField = keyof NonNullable<IngestSettings['postColumns']>;
export type LabelField = keyof NonNullable<IngestSettings['labelColumns']>;

/** Before the name of a column that only chooses rows. */
export const WHERE = 'where ';

const AUTHOR_NAMES = 'author_name username author_username screen_name user_screen_name user_login';
const CONVERSATIONS = 'conversation_id conv_id dialogue_id dialog_id chat_id thread_id';
const POST_IDS = 'post_id submission_id article_id story_id topic_id thread_id';

/** In the order in which they are looked for. */
const SYNONYMS: Record<Field, string> = {
  id: 'message_id comment_id post_id tweet_id status_id utterance_id',
  parent_id:
    'parent reply_to reply_to_id in_reply_to in_reply_to_id in_reply_to_status_id in_reply_to_tweet_id parent_comment_id parent_message_id parent_post_id reply_to_message_id',
  is_reply: '',
  parent_elsewhere: '',
  parent_key: '',
  // Any of these tells the authors apart, and an id does so best.
  author: `author_id user_id speaker_id sender_id user speaker sender ${AUTHOR_NAMES}`,
  author_name: AUTHOR_NAMES,
  time: 'timestamp created_at created_utc created posted_at date datetime',
  date: 'day',
  text: 'body content message comment full_text tweet utterance sentence comment_text',
  title: '',
  label: 'labels stance class category annotation',
  annotator: 'annotator_id rater rater_id coder coder_id worker_id',
  verdict: '',
  split: 'set subset partition',
  post_id: `link_id ${POST_IDS}`,
  conversation: `${CONVERSATIONS} ${OUTER_CONVERSATION}`,
  scope: OUTER_CONVERSATION,
  thread: `conversation ${CONVERSATIONS} discussion_id root_id link_id submission_id`,
  position: 'turn turn_id turn_index turn_number utterance_index',
  context: 'parent_text parent_body parent_comment previous_text',
  meta: '',
};

const TRAITS: Partial<Record<Field, Partial<ColumnRule>>> = {
  author: { ranked: true },
  author_name: { ranked: true, join: '\n' },
  date: { ranked: true },
  time: { standIns: ['published', 'published_at'] },
  text: { required: true, join: '\n\n' },
  title: { join: '\n\n' },
  annotator: { ranked: true, dispensable: true },
  verdict: { list: true, shares: true, dispensable: true },
  parent_key: { shares: true },
  scope: { shares: true },
  // Partly labelled data and new messages are read with the settings of the labelled data.
  label: { list: 'nested', dispensable: true, weak: ['class', 'category'] },
  post_id: { ranked: true },
  conversation: { ranked: true, join: '/', unless: ['parent_id', 'post_id'] },
  thread: { ranked: true, join: '/', unless: ['post_id', 'conversation'] },
  position: { ranked: true },
  meta: { dispensable: true, shares: true },
  context: { list: true, unless: ['parent_id', 'post_id', 'conversation'] },
};

/** These are read only where the user or a tool names a column. */
const UNASKED: Field[] = ['is_reply', 'parent_elsewhere', 'parent_key', 'title', 'verdict', 'meta'];

/** The key that names a field's column. */
export function settingOf(field: string): string {
  return field === 'thread' ? 'conversation' : field;
}

export function ruleOf(field: Field): ColumnRule {
  const weak = UNASKED.includes(field) || field === 'scope' ? [field] : undefined;
  return { synonyms: SYNONYMS[field].match(/\S+/g) ?? [], weak, ...TRAITS[field] };
}

function withNames<Key extends string>(
  setting: string,
  rules: Record<Key, ColumnRule>,
  names: Partial<Record<Key, ColumnNames>> = {},
  preferences: Partial<Record<NoInfer<Key>, ColumnNames>> = {},
  { within, ignore }: Pick<IngestSettings, 'within' | 'ignore'> = {},
): Columns<Key> {
  for (const field of Object.keys(rules) as Key[])
    Object.assign(rules[field], { named: names[field], preferred: preferences[field] });
  return {
    rules,
    within,
    ignore,
    forgives: true,
    remedy: (field) =>
      field.startsWith(WHERE)
        ? 'Correct data.where.'
        : `${UNASKED.includes(field as Field) ? 'Name it' : `Call the right column ${field}, or name it`} in data.${setting}.${settingOf(field)}.`,
  };
}

/** Comments that have a table of posts name their post, so `post_id` is then not their own id. */
export function messageColumns(
  given: Names,
  hasPosts: boolean,
  settings: IngestSettings,
  implied: Implied,
): Columns<Field> {
  const { conversation, context, meta = false as const } = given;
  if (meta) checkMetadata(meta, { ...implied.columns, ...given });
  const names = context
    ? { ...given, meta, conversation: false as const, thread: conversation }
    : { ...given, meta, thread: conversation === false ? conversation : undefined };
  const fields = Object.keys(SYNONYMS) as Field[];
  const rules = Object.fromEntries(fields.map((field) => [field, ruleOf(field)])) as Record<
    Field,
    ColumnRule
  >;
  rules.text.clean = unmarked(settings);
  if (hasPosts) rules.id.synonyms = rules.id.synonyms.filter((name) => name !== 'post_id');
  const preferences = {
    ...implied.columns,
    ...(implied.columns?.conversation === false && conversation === undefined && { thread: false as const }),
  };
  const columns = withNames(
    'columns',
    rules,
    hasPosts ? names : { ...names, post_id: false },
    preferences,
    settings,
  );
  return {
    ...columns,
    rules: { ...rules, ...filters(implied.where, 'preferred'), ...filters(settings.where, 'named') },
  };
}

/** A field for each column of data.where. */
function filters(where: IngestSettings['where'], how: 'named' | 'preferred'): Record<string, ColumnRule> {
  return Object.fromEntries(
    Object.entries(where ?? {}).map(([column, values]) => [
      WHERE + column,
      { [how]: column, synonyms: [], shares: true, keeps: [values].flat().map(String) },
    ]),
  );
}

/** Authors would be stored and profiled, and labels would give the answer away. */
function checkMetadata(meta: string, { author, author_name: name, annotator, label }: Preferences): void {
  const { synonyms, weak } = ruleOf('label');
  const barred = {
    author: ['author', ...ruleOf('author').synonyms, author, name].flat(),
    annotator: ['annotator', ...ruleOf('annotator').synonyms, annotator].flat(),
    label: ['label', label, ...synonyms.filter((other) => !weak!.includes(other))].flat(),
  };
  for (const [field, names] of Object.entries(barred)) {
    if (names.some((other) => other && fold(other) === fold(meta)))
      throw new UserError(
        `data.columns.meta names the column of the ${field}, which no input may show. Name another.`,
      );
  }
}

export function postColumns(
  names: IngestSettings['postColumns'],
  markup: Markup,
  implied: Implied,
): Columns<PostField> {
  const rules = {
    id: { required: true, ranked: true, synonyms: POST_IDS.split(' ') },
    author: ruleOf('author'),
    time: ruleOf('time'),
    title: { synonyms: ['headline', 'subject'] },
    text: { synonyms: [...ruleOf('text').synonyms, 'selftext'], join: '', clean: unmarked(markup) },
    split: ruleOf('split'),
  };
  return withNames('postColumns', rules, names, implied.postColumns);
}

export function labelColumns(names: IngestSettings['labelColumns'], implied: Implied): Columns<LabelField> {
  const rules = {
    id: { ...ruleOf('id'), required: true },
    split: ruleOf('split'),
    annotator: ruleOf('annotator'),
    verdict: ruleOf('verdict'),
    label: { ...ruleOf('label'), required: true },
  };
  return withNames('labelColumns', rules, names, implied.columns, implied);
}
