import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_PATH_KEYS, type DataSettings, dataSettingsSchema, SPLITS } from '@threadwise/contracts';
import { readData } from '@threadwise/ingest';
import { locateData, TOOLS } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fileWith, folderWith, read, readLines, readUnlabelled, refusal } from '../support/data-files.ts';

/**
 * Each folder here has an input, and an expected.txt with a line for each message. Its data.yaml, if any, has the keys
 * of `data:` that a user would write. All the inputs are synthetic.
 */
const FOLDERS = readdirSync(import.meta.dirname).filter((name) => !name.endsWith('.ts'));

function dataOf(name: string): DataSettings {
  const file = (path: string) => join(import.meta.dirname, name, path);
  const given = existsSync(file('data.yaml'))
    ? (parse(readFileSync(file('data.yaml'), 'utf8')) as object)
    : {};
  const data = dataSettingsSchema.parse({
    path: readdirSync(file('.')).find((one) => one.startsWith('input')),
    ...given,
  });
  for (const key of DATA_PATH_KEYS) if (data[key] !== undefined) data[key] = file(data[key]);
  return data;
}

test.each(FOLDERS)('%s', async (name) => {
  const data = dataOf(name);
  const { summary, splits } = await readData(await locateData(data), { allowUnlabelled: true });
  const labels = new Map(SPLITS.flatMap((split) => splits[split].items.map(({ id, label }) => [id, label])));
  const { messages } = await readUnlabelled(data);

  const lines = [...messages.values()].map(({ id, parent, text, localId, minutes }) =>
    [
      JSON.stringify(text),
      `answers ${JSON.stringify(messages.get(parent!)?.text.slice(0, 6) ?? null)}`,
      `user ${localId ?? '-'}`,
      `minute ${minutes ?? '-'}`,
      labels.get(id) ?? '-',
    ].join(' | '),
  );
  const repairs = summary.repairs.map(({ kind, count }) => `repair: ${kind} ${count}`);
  const expected = readFileSync(join(import.meta.dirname, name, 'expected.txt'), 'utf8');
  expect([...lines, ...repairs].sort()).toEqual(expected.trim().split('\n').sort());
  if (name in TOOLS) expect(summary.tools).toContain(name);
});

test('each tool has a folder', () => {
  expect(FOLDERS).toEqual(expect.arrayContaining(Object.keys(TOOLS)));
});

test("a user's settings overrule a tool's, and what it says of a column goes with that column", async () => {
  const data = dataOf('mastodon');
  const textOf = async (changes: object) =>
    (await readUnlabelled({ ...data, ...changes })).messages.get('11')!.text;

  expect(await textOf({ html: false })).toMatch(/^<p>/);
  expect(await textOf({ columns: { text: 'spoiler_text' } })).toBe('<opening> hours');
  expect(await refusal(textOf({ tool: false }))).toContain('data.rows');
});

test.each<[string, string[]]>([
  [
    "parents of its own beside a tool's columns",
    [
      'id,parent_id,thread_id,is_retweet,is_quote_tweet,unix_timestamp,body,label',
      '1,,1,no,no,1700000000,A,',
      '2,1,1,no,no,1700000000,B,x',
      '3,2,1,no,no,1700000000,C,y',
    ],
  ],
  [
    "R's dotted names, whose parts are a tool's columns",
    [
      'comment.id,parent.id,comment.date,comment.score,post.url,text,label',
      '1,,,0,u,A,',
      '2,1,,0,u,B,x',
      '3,2,,0,u,C,y',
    ],
  ],
  [
    "tweets' references as NumPy prints them",
    [
      'id,author_id,conversation_id,referenced_tweets,text,label',
      '1,7,1,,A,',
      `2,8,1,"[{'type': 'replied_to', 'id': '1'}]",B,x`,
      `3,7,1,"[{'type': 'quoted', 'id': '9'}\n {'type': 'replied_to', 'id': '2'}]",C,y`,
    ],
  ],
  [
    "DiscordChatExporter's messages, flattened",
    [
      'id,type,timestampEdited,isPinned,content,reference.messageId,label',
      '1,Default,,False,A,,',
      '2,Reply,,False,B,1,x',
      '3,Reply,,False,C,2,y',
    ],
  ],
  [
    "Bluesky's posts, flattened",
    ['uri,author.did,record.text,record.reply.parent.uri,label', '1,d,A,,', '2,e,B,1,x', '3,d,C,2,y'],
  ],
  [
    "an object under a usual name in Prodigy's meta",
    [
      'text,_input_hash,_task_hash,answer,label,meta',
      `A,1,1,ignore,,"{'id': 1, 'user': {'n': 1}}"`,
      `B,2,2,accept,x,"{'id': 2, 'parent': 1, 'note': don't}"`,
      `C,3,3,accept,y,"{'id': 3, 'parent': 2}"`,
    ],
  ],
  [
    'a first message that has only an attachment',
    [
      { id: 1, attachments: [{ content: 'A' }] },
      { id: 2, parent: 1, content: 'B', label: 'x' },
      { id: 3, parent: 2, content: 'C', label: 'y' },
    ].map((row) => JSON.stringify(row)),
  ],
])('a table with %s keeps its tree', async (_, lines) => {
  expect((await readLines(lines)).messages.get('3')).toMatchObject({ parent: '2', depth: 2 });
});

test('a lost text in a file without labels makes no label', async () => {
  const folder = folderWith({ 'a.csv': 'id,text\n1,#NAME?\n2,B', 'b.csv': 'id,text,label\n3,C,x' });
  expect([...(await read({ path: join(folder, '*.csv') })).items.keys()]).toEqual(['3']);
});

test("Label Studio's questions are not mixed, and its cancelled and empty answers are told apart", async () => {
  const answer = (result: object, was_cancelled = false) => ({
    completed_by: 1,
    was_cancelled,
    result: Object.entries(result).map(([from_name, choices]: [string, unknown]) => ({
      from_name,
      value: { choices },
    })),
  });
  const tasks = [
    [answer({ topic: ['cost', 'need'], tone: ['calm'] }), answer({ topic: ['need'] }, true)],
    [answer({ topic: ['cost'] }), answer({}), answer({})],
  ].map((annotations, id) => JSON.stringify({ annotations, data: { id, text: `Text ${id}` } }));
  const label = 'annotations.*.result.from_name=topic.value.choices';

  expect(await refusal(readLines(tasks))).toContain(`"${label}" could be the label`);
  const { items } = await readLines(tasks, { columns: { label } });
  expect(['0', '1'].map((id) => items.get(id)!.label)).toEqual(['["cost","need"]', '[]']);
});

test("a label file's ids are the messages', and not Label Studio's", async () => {
  const labels = fileWith('annotation_id,annotator,lead_time,id,comment_id,label\n1,1,2,1,2,x');
  expect([...(await readLines(['id,text', '1,A', '2,B'], { labels })).items.keys()]).toEqual(['2']);
});

test("a labelling tool's numbers are not taken for small ids, in the data or in a table of labels", async () => {
  const own = 'annotation_id,annotator,lead_time,id';
  const tasks = [
    `${own},post_id,parent_id,text,label`,
    '1,1,2,1,2,NA,A,',
    '2,1,2,2,3,2,B,x',
    '3,1,2,3,4,3,C,y',
  ];
  expect(await refusal(readLines(tasks))).toMatch(/2 rows answer themselves.* data\.columns\.id/);
  expect((await readLines(tasks, { columns: { id: 'post_id' } })).messages.get('4')).toMatchObject({
    depth: 2,
  });

  const messages = ['id,text', '1,A', '2,B', '3,C'];
  const labels = fileWith(`${own},post_id,text,label\n1,1,2,1,2,B,x\n2,1,2,2,3,C,y`);
  expect(await refusal(readLines(messages, { labels }))).toContain(
    'the id is "1", but "text" holds the text of "2"',
  );
  const { items } = await readLines(messages, { labels, labelColumns: { id: 'post_id' } });
  expect([...items.keys()].sort()).toEqual(['2', '3']);
});

test("Mechanical Turk's box for feedback is not the label beside a question of several columns", async () => {
  const header =
    'HITId,WorkerId,AssignmentStatus,Input.text,Answer.stance.for,Answer.stance.against,Answer.feedback';
  const lines = [header, 'H1,W1,Approved,A,true,false,thanks', 'H2,W1,Approved,B,false,true,'];
  expect(await refusal(readLines(lines))).toContain(
    '"Answer.stance.against", "Answer.feedback" could be the label',
  );
});

test("twarc-csv's two columns of the author are no ambiguity", async () => {
  const lines = [
    'id,referenced_tweets.replied_to.id,author_id,author.id,text,label',
    '1,,7,7,A,',
    '2,1,8,8,B,x',
  ];
  expect((await readLines(lines)).messages.get('2')).toMatchObject({ localId: 1 });
});

test.each([[0xff, 0xff, 0xff, 0xff], [...Buffer.from('ARROW1')]])(
  'an Arrow file is called so',
  async (...bytes) => {
    expect(await refusal(read({ path: fileWith(Buffer.from([...bytes, 0, 0]), 'data.arrow') }))).toContain(
      'Save it as Parquet',
    );
  },
);

test("a name in `author` is masked beside a tool's author_id, and a tool's author is no metadata", async () => {
  const tweets = [
    'id,author,author_id,conversation_id,referenced_tweets,text,label',
    '1,ash_1,7,1,,A,',
    `2,birch_2,8,1,"[{'type': 'replied_to', 'id': '1'}]",Yes ash_1,x`,
  ];
  expect((await readLines(tweets)).messages.get('2')!.text).toBe('Yes @USER');
  expect(await refusal(read({ ...dataOf('hacker-news'), columns: { meta: 'by' } }))).toContain(
    'the column of the author',
  );
});

test("Telegram's chats stay apart in one flat table", async () => {
  const rows = ['7,1,,A,', '7,2,1,B,x', '8,1,,C,', '8,2,1,D,y'].map((row) => `${row},[],1714554000,user1`);
  const { messages } = await readLines([
    'chat_id,id,reply_to_message_id,text,label,text_entities,date_unixtime,from_id',
    ...rows,
  ]);
  expect(messages.get('8/2')).toMatchObject({ parent: '8/1', text: 'D' });
});

test("Mastodon's content is still HTML once doccano has called it text", async () => {
  const status = { text: '<p>A</p>', in_reply_to_id: null, spoiler_text: '', label: ['x'], Comments: [] };
  const { messages } = await readLines([JSON.stringify({ id: 1, ...status })]);
  expect(messages.get('1')!.text).toBe('A');
});

test.each(['prodigy-from-pandas', 'praw-through-mechanical-turk'])(
  '%s reads alike with its header in capitals',
  async (name) => {
    const data = dataOf(name);
    const path = fileWith(readFileSync(data.path, 'utf8').replace(/.*/, (header) => header.toUpperCase()));
    expect((await readUnlabelled({ path })).messages).toEqual((await readUnlabelled(data)).messages);
  },
);

test("Prodigy's time of annotation does not hide the message's", async () => {
  const lines = [
    '_input_hash,_task_hash,answer,_timestamp,timestamp,id,parent,text,label',
    '1,1,ignore,1720000000,1714554000,1,,A,',
    '2,2,accept,1720000001,1714554600,2,1,B,x',
  ];
  expect((await readLines(lines)).messages.get('2')).toMatchObject({ minutes: 10 });
});

test('a cell that is cut short is refused, and is not read as a blank', async () => {
  const lines = ['text,judged', 'A,{}', `B,"{'stance': 'for'}"`, `C,"{'stance': 'aga"`];
  expect(await refusal(readLines(lines, { columns: { label: 'judged.stance' } }))).toContain(
    'row 4: the cell of "judged" holds the label',
  );
});
