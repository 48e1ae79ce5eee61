import * as z from 'zod';
import { TASKS } from '../artifacts/labelling.ts';

const name = z.string().trim().min(1);
const describe = (holds: string) => `The column that holds ${holds}; false to read none.`;
const column = (holds: string) =>
  z
    .union([name, z.literal(false)])
    .optional()
    .describe(describe(holds));
const columns = (holds: string) =>
  z
    .union([name, z.array(name).min(2), z.literal(false)])
    .optional()
    .describe(describe(holds));

// YAML reads a value such as 0 or true as a number or a boolean.
const value = z.union([z.string(), z.number(), z.boolean()]);
const annotator = column('who gave the label');
const verdict = column('whether the label was accepted');

/** The keys of `data:` that describe message tables, and tables of labels for any format. */
export const tableSettingsShape = {
  columns: z
    .strictObject({
      id: column("a message's id"),
      parent_id: column('the id of the message that it answers, or a path of ids'),
      is_reply: column('a flag without which it answers nothing, whatever its parent is'),
      parent_elsewhere: column(
        'anything but a blank if its parent is in another chat, and so counts as absent',
      ),
      parent_key: column('what a reply names it by, if that is not its id'),
      author: column('its author'),
      author_name: columns("its author's name, for maskNames, where the author is an id"),
      time: column('its time'),
      date: column('its date, where the time is only a time of day'),
      text: z
        .union([name, z.array(name).min(2)])
        .optional()
        .describe('The column that holds its text, or several to join.'),
      title: columns('what is put before its text if it starts a thread'),
      label: columns('its label, or a list of columns of names, flags, targets or votes'),
      annotator,
      verdict,
      split: column('its split'),
      post_id: column('the id of its post in data.posts'),
      scope: column('the chat or the like within which its id is unique'),
      conversation: columns(
        'its conversation, which stays in one split and, without parents, is read as one chain',
      ),
      position: column('its number in its conversation'),
      context: columns('the text that it answers, or a list of such columns, oldest first'),
      meta: name
        .optional()
        .describe('The column of a short fact about it, such as its forum, for an input with +meta.'),
    })
    .optional()
    .describe(
      'table: the names of columns that are not recognised. A nested field is written author.id, and a member of a list by its number, by * for all, or by key=value.',
    ),
  tool: z.literal(false).optional().describe('table: false recognises no [tool](#tools).'),
  within: z
    .array(name)
    .optional()
    .describe('table: keys, or prefixes before a dot, under which columns are looked for too.'),
  ignore: z.array(name).optional().describe('table: columns that are read only if `columns` names them.'),
  where: z
    .record(name, z.union([value, z.array(value).min(1)]))
    .optional()
    .describe(
      'table, reddit: reads only the rows in which each column has one of these values, in any case, as in { subreddit: AskHistorians }.',
    ),
  sheet: name.optional().describe('table: the name of the sheet, where several could be the table.'),
  headerRow: z
    .int()
    .min(1)
    .optional()
    .describe('table: the number of the row that names the columns, in CSV or xlsx.'),
  delimiter: z.enum([',', ';', '\t', '|']).optional().describe('table: what separates the cells of CSV.'),
  quoting: z
    .enum(['double', 'backslash', 'none'])
    .optional()
    .describe(
      'table: how CSV writes a quote in a quoted cell: as "" (the default) or \\". With none, no cell is quoted.',
    ),
  rows: z
    .union([name, z.array(name).min(1), z.literal(false)])
    .optional()
    .describe(
      'table: the key or path of the list of rows in each JSON object, or several; false if the object is the row.',
    ),
  replies: z
    .union([name, z.literal(false)])
    .optional()
    .describe('table: the key or path under which a message holds its replies; false to read none.'),
  ancestors: name.optional().describe('table: the key under which a message holds the one that it answers.'),
  dates: z
    .enum(['day-first', 'month-first', 'year-first'])
    .optional()
    .describe('table: how to read 03/04/2024 or 24-03-04 when no date in the file settles it.'),
  timeUnit: z
    .enum(['seconds', 'milliseconds', 'days'])
    .optional()
    .describe('table: the unit of times written as numbers; told from their size by default.'),
  html: z.boolean().optional().describe('table: the texts are HTML.'),
  slackMarkup: z
    .boolean()
    .optional()
    .describe("table: the texts have Slack's markup, such as `<url|label>`."),
  escapedLineEnds: z.boolean().optional().describe('table: the texts have a backslash and n for a line end.'),
  noParent: z.array(value).optional().describe('table: further ways to write that a message has no parent.'),
  blankParent: z
    .enum(['none', 'first'])
    .optional()
    .describe('table: with first, a message without a parent answers the first of its conversation.'),
  idSeparator: z
    .string()
    .min(1)
    .optional()
    .describe("table: a parent is only what follows this in an id, and the rest is as in the reply's own."),
  pathSeparator: z
    .string()
    .min(1)
    .optional()
    .describe('table: what joins the ids where a parent is written as a path; / by default.'),
  validationPath: name
    .optional()
    .describe(
      'table: the file or glob of the validation split. The splits that have no file come from data.path.',
    ),
  testPath: name
    .optional()
    .describe(
      'table: the file or glob of the test split, which is never trained on. The splits that have no file come from data.path.',
    ),
  posts: name
    .optional()
    .describe('table: a table, or a glob of several, of the posts that the comments in data.path answer.'),
  postColumns: z
    .strictObject({
      id: name.optional().describe("The column that holds a post's id."),
      author: column('its author'),
      time: column('its time'),
      title: column('its title, which is put before its text'),
      text: column('its text'),
      split: column('its split'),
    })
    .optional()
    .describe('table: the names of columns of data.posts that are not recognised.'),
  labels: name.optional().describe("A table of id and label, whose labels replace the data's own."),
  labelColumns: z
    .strictObject({
      id: name.optional().describe("The column that holds a message's id."),
      label: z
        .union([name, z.array(name).min(2)])
        .optional()
        .describe('The column that holds its label, or a list of columns of names, flags, targets or votes.'),
      annotator,
      verdict,
      split: column('its split'),
    })
    .optional()
    .describe('The names of columns of data.labels that are not recognised.'),
  task: z.enum(TASKS).optional().describe("What a table's labels are; told from them by default."),
  labelSeparator: z
    .string()
    .min(1)
    .optional()
    .describe('What joins the labels in a cell. A comma, a semicolon, | or # is recognised.'),
  votes: z
    .boolean()
    .optional()
    .describe(
      'Whether several labels for one message are votes: in a list, in several columns, or in equal rows without ids.',
    ),
  verdicts: z
    .array(value)
    .min(1)
    .optional()
    .describe('The verdicts that keep a label; by default accept, accepted, approved, yes, true and 1.'),
  emptyList: z
    .enum(['empty-set', 'unlabelled'])
    .optional()
    .describe('What [] is among label sets; the empty set by default.'),
  classNames: z
    .array(name)
    .min(1)
    .optional()
    .describe('The names of labels that are numbers from 0. -1 is then no label.'),
  emptyLabel: value
    .optional()
    .describe('The label that stands for the empty set, as [] does; "" if a blank cell does.'),
};
