import { dirname } from 'node:path';
import { UserError } from '@threadwise/contracts';
import type { IngestSettings, Reader } from '../corpus.ts';
import { requireFile } from '../files.ts';
import { count, type Repairs } from '../repairs.ts';
import { unreadColumns } from '../table/columns-read.ts';
import { absentColumn } from '../table/columns.ts';
import { type Layout, LAYOUT_KEYS } from '../table/layout.ts';
import { messageColumns, postColumns } from '../table/message-columns.ts';
import { type MessageTable, tableCorpus } from '../table/messages.ts';
import { readTable } from '../table/records.ts';
import { HELD_OUT, locateTables, splitFilesIn, type TableFiles } from '../table/table-files.ts';

/** The message table: a row for each message, in one file or many. */
export const table: Reader<{ tables: TableFiles; posts?: string }> = {
  settings: [
    ...(['columns', ...LAYOUT_KEYS, 'dates', 'timeUnit', 'html', 'pathSeparator'] as const),
    ...(['validationPath', 'testPath', 'posts', 'postColumns'] as const),
  ],
  recognises: async ({ path }, isFolder) => !isFolder || (await splitFilesIn(path)) !== undefined,

  async locate(data) {
    const tables = await locateTables(data);
    if (data.posts !== undefined)
      return { tables, posts: await requireFile(data.posts, 'data.posts to a table') };
    if (!data.postColumns && !data.columns?.post_id) return { tables };
    throw new UserError('data.postColumns and data.columns.post_id need a table of posts. Set data.posts.');
  },

  async read(inputs, settings, repairs) {
    const unread = {
      ...((settings.skipLabels === true || settings.labelsApart === true) && { label: false as const }),
      ...(settings.skipLabels && { split: false as const }),
    };
    const names = {
      ...settings.columns,
      ...unread,
      ...(settings.maskNames === false && { author_name: false as const }),
    };
    const columns = messageColumns(names, inputs.posts !== undefined);
    const layout: Layout = Object.fromEntries(LAYOUT_KEYS.map((key) => [key, settings[key]]));
    const tables: MessageTable[] = [];
    for (const [key, paths] of Object.entries(inputs.tables) as [keyof TableFiles, string[]][]) {
      const role =
        key === 'validationPath' || key === 'testPath'
          ? { setting: key, part: HELD_OUT[key] }
          : { setting: 'path' as const, part: key === 'all' ? null : key };
      for (const path of paths) {
        tables.push({ ...(await readTable(path, columns, repairs, layout)), ...role });
      }
    }
    const posts =
      inputs.posts === undefined
        ? undefined
        : await readPosts(inputs.posts, { ...settings.postColumns, ...unread }, repairs, layout);

    const [first = '', ...others] = Object.values(inputs.tables).flat();
    const corpus = tableCorpus(others.length > 0 ? dirname(first) : first, tables, posts, settings, repairs);
    const { place, header } = tables[0]!;
    const candidates = unreadColumns(tables[0]!);
    if (!tables.some(({ found }) => found.has('parent_id')) && corpus.posts.every(({ parent }) => !parent))
      corpus.whyNoReplies = absentColumn(
        place,
        'parent_id',
        header,
        columns.remedy('parent_id') + candidates,
      );
    const unlabelled = tables.filter(({ found }) => !found.has('label'));
    if (unlabelled.length < tables.length) {
      count(repairs, 'unlabelled-file', unlabelled.length);
      return corpus;
    }
    const [name = 'label'] = [settings.columns?.label ?? []].flat().filter((named) => named !== false);
    const remedy = `${columns.remedy('label')}${candidates} If the labels are in another file, set data.labels.`;
    return { ...corpus, whyUnlabelled: absentColumn(place, name, header, remedy) };
  },
};

async function readPosts(
  path: string,
  names: IngestSettings['postColumns'],
  repairs: Repairs,
  { quoting }: Layout,
) {
  const columns = postColumns(names);
  const posts = await readTable(path, columns, repairs, { quoting });
  if (posts.found.has('text') || posts.found.has('title')) return posts;
  throw new UserError(absentColumn(posts.place, 'text', posts.header, columns.remedy('text')));
}
