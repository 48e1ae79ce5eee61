import type { DataSettings } from '@threadwise/contracts';
import type { ColumnNames } from './columns.ts';

/** By field. Of several columns, a text joins those that the file has, and any other field takes the first. */
export type Preferences = Partial<Record<keyof NonNullable<DataSettings['columns']>, ColumnNames>>;

/** What collection and labelling tools write. To add one, add an entry, and a folder of its name in test/exports/. */
export interface Tool {
  /** For people. */
  title: string;
  /** A file is the tool's if it has all the columns, or JSON keys, of one of these lists. */
  recognisedBy: string[][];
  /** For names that other files have in another case. */
  exactCase?: true;
  /** Keys of `data:`. The user's overrule them, and a column that the file lacks is looked for as usual. */
  settings: Partial<Omit<DataSettings, 'columns' | 'postColumns'>> &
    Partial<Record<'columns' | 'postColumns', Preferences>>;
}

/** Beside one of these, `id` is the labelling tool's number for its task. */
export const OWN_IDS = ['message_id', 'comment_id', 'tweet_id', 'status_id', 'utterance_id'];

/** A file may be several tools', as a collection that was then labelled is. The earlier entry's settings count. */
export const TOOLS: Record<string, Tool> = {
  'label-studio-json': {
    title: 'Label Studio, JSON',
    recognisedBy: [
      ['annotations', 'data', 'completed_by', 'result'],
      ['annotations', 'data', 'total_annotations'],
      ['annotations', 'inner_id', 'total_annotations'],
    ],
    settings: {
      within: ['data'],
      ignore: ['id', 'created_at'],
      votes: true,
      verdicts: [false, ''],
      columns: {
        label: 'annotations.*.result.from_name=<name>.value.choices',
        verdict: 'annotations.*.was_cancelled',
      },
    },
  },
  'label-studio-table': {
    title: 'Label Studio, CSV or JSON-MIN',
    recognisedBy: [['annotation_id', 'annotator', 'lead_time']],
    settings: { ignore: ['created_at'], columns: { id: OWN_IDS } },
  },
  doccano: {
    title: 'doccano',
    recognisedBy: [['text', 'label', 'Comments']],
    exactCase: true,
    settings: { emptyList: 'unlabelled', replies: false, columns: { id: OWN_IDS } },
  },
  prodigy: {
    title: 'Prodigy',
    recognisedBy: [['_input_hash', '_task_hash', 'answer']],
    settings: {
      within: ['meta'],
      ignore: ['_timestamp'],
      replies: false,
      columns: { label: 'accept', verdict: 'answer', annotator: ['_annotator_id', '_session_id'] },
    },
  },
  'argilla-flat': {
    title: 'Argilla 2, flattened or as a dataset',
    recognisedBy: [['<name>.responses', '<name>.responses.users']],
    settings: {
      votes: true,
      verdicts: ['submitted', ''],
      columns: { id: OWN_IDS, label: '<name>.responses', verdict: '<name>.responses.status' },
    },
  },
  'argilla-json': {
    title: 'Argilla 2, JSON',
    recognisedBy: [['fields', 'responses', '_server_id']],
    settings: {
      within: ['fields', 'metadata'],
      votes: true,
      replies: false,
      columns: { id: OWN_IDS, label: 'responses.<name>.*.value' },
    },
  },
  'mechanical-turk': {
    title: 'Mechanical Turk, batch results',
    recognisedBy: [
      ['HITId', 'WorkerId', 'AssignmentStatus'],
      ['HITId', 'WorkerId', 'AssignmentId'],
    ],
    settings: {
      within: ['Input'],
      ignore: ['Title'],
      verdicts: ['Approved', 'Submitted'],
      columns: {
        label: ['Answer.<name>.label', 'Answer.taskAnswers.0.<name>.label', 'Answer.<name>'],
        verdict: 'AssignmentStatus',
      },
    },
  },
  'twarc-csv': {
    title: 'twarc-csv',
    recognisedBy: [['referenced_tweets.replied_to.id']],
    settings: {
      escapedLineEnds: true,
      columns: { parent_id: 'referenced_tweets.replied_to.id', text: 'text' },
    },
  },
  'tweets-in-a-table': {
    title: "Tweets of X's API v2, as a table or inside a labelling tool's export",
    recognisedBy: [['referenced_tweets', 'author_id', 'conversation_id']],
    settings: { columns: { parent_id: 'referenced_tweets.type=replied_to.id' } },
  },
  '4cat-bluesky': {
    title: '4CAT, Bluesky',
    recognisedBy: [['thread_id', 'link', 'replied_to_post']],
    settings: {
      ignore: ['labels'],
      columns: { parent_id: 'replied_to_post', parent_key: 'link', time: 'created_at' },
    },
  },
  '4cat-reddit': {
    title: '4CAT, Reddit',
    recognisedBy: [['thread_id', 'subject', 'parent', 'subreddit']],
    settings: { columns: { title: 'subject' } },
  },
  '4cat-telegram': {
    title: '4CAT, Telegram',
    recognisedBy: [['thread_id', 'chat', 'is_reply', 'reply_to']],
    settings: {
      idSeparator: '-',
      columns: { parent_id: 'reply_to', time: 'unix_timestamp', conversation: false },
    },
  },
  '4cat-tiktok': {
    title: '4CAT, TikTok comments',
    recognisedBy: [['thread_id', 'is_comment_on_comment']],
    settings: {
      columns: { parent_id: 'thread_id', is_reply: 'is_comment_on_comment', time: 'unix_timestamp' },
    },
  },
  '4cat-x': {
    title: "4CAT, X, which gives only a post's first ancestor",
    recognisedBy: [['thread_id', 'is_quote_tweet', 'is_retweet', 'unix_timestamp']],
    settings: { columns: { parent_id: 'thread_id', time: 'unix_timestamp' } },
  },
  'reddit-api': {
    title: "Reddit's API",
    recognisedBy: [
      ['kind', 'children', 'selftext'],
      ['kind', 'children', 'link_id'],
    ],
    settings: {
      rows: 'data.children',
      replies: 'data.replies.data.children',
      within: ['data'],
      where: { kind: ['t1', 't3'] },
      columns: { time: 'created_utc', text: 'body' },
    },
  },
  praw: {
    title: "PRAW, or Reddit's fields in one table",
    recognisedBy: [
      ['title', 'selftext', 'body'],
      ['title', 'body', 'parent_id', 'link_id'],
    ],
    settings: { columns: { title: ['title', 'selftext'], text: 'body', time: 'created_utc' } },
  },
  redditextractor: {
    title: 'RedditExtractoR',
    recognisedBy: [['url', 'date', 'score', 'comment', 'comment_id']],
    settings: {
      pathSeparator: '_',
      columns: {
        id: 'comment_id',
        parent_id: 'comment_id',
        post_id: 'url',
        conversation: 'url',
        time: ['timestamp', 'time_stamp'],
      },
      postColumns: { id: 'url', time: ['timestamp', 'time_stamp'] },
    },
  },
  'yt-dlp': {
    title: 'yt-dlp',
    recognisedBy: [['parent', 'author_is_uploader']],
    settings: { rows: 'comments', columns: { author: 'author_id', author_name: 'author' } },
  },
  'youtube-comment-downloader': {
    title: 'youtube-comment-downloader',
    recognisedBy: [['cid', 'channel', 'votes', 'reply']],
    settings: {
      pathSeparator: '.',
      ignore: ['time'],
      columns: { id: 'cid', parent_id: 'cid', author: 'channel', author_name: 'author', time: 'time_parsed' },
    },
  },
  'hacker-news': {
    title: "Hacker News, the items of its API or BigQuery's table",
    recognisedBy: [['by', 'parent', 'text', 'time', 'type']],
    settings: { html: true, columns: { author: 'by', text: 'text', title: 'title' } },
  },
  'hacker-news-search': {
    title: "Hacker News, from Algolia's search",
    recognisedBy: [['created_at_i', 'parent_id', 'story_id']],
    settings: {
      rows: 'hits',
      html: true,
      columns: { id: 'objectID', text: ['text', 'story_text', 'comment_text'], title: 'title' },
    },
  },
  'discourse-api': {
    title: "Discourse's API",
    recognisedBy: [['post_number', 'reply_to_post_number', 'cooked']],
    settings: {
      rows: 'post_stream.posts',
      html: true,
      columns: {
        text: 'cooked',
        title: 'outer.title',
        author: 'username',
        author_name: ['username', 'name'],
      },
    },
  },
  discourse: {
    title: "Discourse's table of posts",
    recognisedBy: [['post_number', 'reply_to_post_number', 'topic_id']],
    settings: {
      blankParent: 'first',
      columns: {
        parent_id: 'reply_to_post_number',
        parent_key: 'post_number',
        position: 'post_number',
        conversation: 'topic_id',
        text: 'raw',
      },
    },
  },
  mastodon: {
    title: 'Mastodon, statuses or their context',
    recognisedBy: [
      ['in_reply_to_id', 'content', 'acct'],
      ['in_reply_to_id', 'content', 'account.acct'],
      ['in_reply_to_id', 'content', 'spoiler_text'],
      ['in_reply_to_id', 'Comments', 'spoiler_text'],
    ],
    settings: {
      rows: ['ancestors', 'descendants'],
      html: true,
      columns: {
        text: 'content',
        author: 'account.id',
        author_name: ['account.username', 'account.display_name'],
      },
    },
  },
  bluesky: {
    title: "Bluesky's getPostThread",
    recognisedBy: [
      ['post', 'uri', 'did', 'record'],
      ['post.uri', 'post.record.text'],
    ],
    settings: {
      rows: ['thread', 'feed'],
      replies: 'replies',
      ancestors: 'parent',
      within: ['post'],
      ignore: ['post.labels'],
      columns: {
        id: 'post.uri',
        parent_id: 'post.record.reply.parent.uri',
        author: 'post.author.did',
        author_name: ['post.author.handle', 'post.author.displayName'],
        time: 'post.record.createdAt',
        text: 'post.record.text',
      },
    },
  },
  'bluesky-search': {
    title: "Bluesky's searchPosts and getPosts",
    recognisedBy: [
      ['posts', 'uri', 'did', 'record'],
      ['uri', 'author.did', 'record.text'],
    ],
    settings: {
      rows: 'posts',
      ignore: ['labels'],
      columns: {
        id: 'uri',
        parent_id: 'record.reply.parent.uri',
        author: 'author.did',
        author_name: ['author.handle', 'author.displayName'],
        time: 'record.createdAt',
        text: 'record.text',
      },
    },
  },
  telethon: {
    title: "Telethon's to_dict",
    recognisedBy: [['peer_id', 'from_id', 'reply_to', 'message'], ['reply_to.reply_to_msg_id']],
    settings: {
      replies: false,
      columns: {
        parent_id: 'reply_to.reply_to_msg_id',
        parent_elsewhere: 'reply_to.reply_to_peer_id._',
        author: 'from_id.user_id',
        scope: ['peer_id.channel_id', 'peer_id.chat_id', 'peer_id.user_id'],
      },
    },
  },
  telegram: {
    title: 'Telegram Desktop',
    recognisedBy: [
      ['messages', 'date_unixtime', 'from_id'],
      ['personal_information', 'date_unixtime'],
      ['text_entities', 'date_unixtime', 'from_id'],
    ],
    settings: {
      rows: ['messages', 'chats.list.messages', 'left_chats.list.messages'],
      where: { type: 'message' },
      columns: {
        parent_elsewhere: 'reply_to_peer_id',
        author: 'from_id',
        author_name: 'from',
        time: 'date_unixtime',
        scope: ['outer.id', 'chat_id'],
        conversation: false,
      },
    },
  },
  slack: {
    title: 'Slack',
    recognisedBy: [
      ['ts', 'thread_ts'],
      ['ts', 'client_msg_id'],
      ['ts', 'subtype', 'type', 'user'],
    ],
    settings: {
      slackMarkup: true,
      replies: false,
      columns: {
        id: 'ts',
        parent_id: 'thread_ts',
        author_name: ['user_profile.real_name', 'user_profile.display_name'],
        time: 'ts',
        text: 'text',
      },
    },
  },
  'discord-chat-exporter': {
    title: 'DiscordChatExporter, JSON',
    recognisedBy: [
      ['guild', 'channel', 'dateRange', 'messages'],
      ['timestampEdited', 'isPinned', 'content'],
    ],
    settings: {
      rows: 'messages',
      where: { type: ['Default', 'Reply'] },
      columns: {
        parent_id: 'reference.messageId',
        author_name: ['author.name', 'author.nickname'],
        conversation: false,
      },
    },
  },
  'discord-api': {
    title: "Discord's API",
    recognisedBy: [
      ['channel_id', 'content', 'message_reference'],
      ['content', 'message_reference.message_id'],
    ],
    settings: {
      columns: {
        parent_id: 'message_reference.message_id',
        author_name: ['author.username', 'author.global_name'],
      },
    },
  },
};
