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

/** The keys of `data:` that describe message tables, and tables of labels for any format. */
export const tableSettingsShape = {
  columns: z
    .strictObject({
      id: column("a message's id"),
      parent_id: column('the id of the message that it answers, or a path of ids'),
      author: column('its author'),
      author_name: column("its author's name, for maskNames, where the author is an id"),
      time: column('its time'),
      date: column('its date, where the time is only a time of day'),
      text: name.optional().describe('The column that holds its text.'),
      label: columns('its label, or a list of columns of names, flags or targets'),
      split: column('its split'),
      post_id: column('the id of its post in data.posts'),
      conversation: column(
        'its conversation, which stays in one split and, without parents, is read as one chain',
      ),
      position: column('its number in its conversation'),
      context: columns('the text that it answers, or a list of such columns, oldest first'),
      meta: name
        .optional()
        .describe('The column of a short fact about it, such as its forum, for an input with +meta.'),
    })
    .optional()
    .describe('table: the names of columns that are not recognised. A nested field is written author.id.'),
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
    .union([name, z.literal(false)])
    .optional()
    .describe('table: the key of the list of rows in a JSON object; false if the object is the one row.'),
  dates: z
    .enum(['day-first', 'month-first', 'year-first'])
    .optional()
    .describe('table: how to read 03/04/2024 or 24-03-04 when no date in the file settles it.'),
  timeUnit: z
    .enum(['seconds', 'milliseconds', 'days'])
    .optional()
    .describe('table: the unit of times written as numbers; told from their size by default.'),
  html: z.boolean().optional().describe('table: the texts are HTML.'),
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
  posts: name.optional().describe('table: a table of the posts that the comments in data.path answer.'),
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
        .describe('The column that holds its label, or a list of columns of names, flags or targets.'),
      split: column('its split'),
    })
    .optional()
    .describe('The names of columns of data.labels that are not recognised.'),
  task: z.enum(TASKS).optional().describe("What a table's labels are; told from them by default."),
  labelSeparator: z
    .string()
    .min(1)
    .optional()
    .describe('What joins the labels in a cell. A comma, a semicolon or | is recognised.'),
  emptyLabel: z
    .union([z.string(), z.number(), z.boolean()])
    .optional()
    .describe('The label that stands for the empty set, as [] does; "" if a blank cell does.'),
};
