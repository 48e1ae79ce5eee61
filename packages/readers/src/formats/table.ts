import { dirname } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { inTurn } from '@threadwise/lists';
import type { Corpus, IngestSettings, Reader } from '../corpus.ts';
import { count, type Repairs } from '../repairs.ts';
import { unreadColumns } from '../table/columns-read.ts';
import { absentColumn } from '../table/columns.ts';
import type { Table } from '../table/grid.ts';
import { type Implied, impliedBy, overTools } from '../table/implied.ts';
import { type Layout, LAYOUT_KEYS } from '../table/layout.ts';
import type { MessageTable } from '../table/link-rows.ts';
import { MARKUP_KEYS } from '../table/markup.ts';
import { messageColumns, postColumns } from '../table/message-columns.ts';
import { tableCorpus } from '../table/messages.ts';
import { emptyTable, openTable, readPage } from '../table/records.ts';
import { HELD_OUT, locateTables, matching, splitFilesIn, type TableFiles } from '../table/table-files.ts';

/** The message table: a row for each message, in one file or many. */
export const table: Reader<{ tables: TableFiles; posts?: string[] }> = {
  settings: [
    ...([
      'columns',
      ...LAYOUT_KEYS,
      'within',
      'ignore',
      'where',
      'dates',
      'timeUnit',
      ...MARKUP_KEYS,
    ] as const),
    ...(['pathSeparator', 'idSeparator', 'noParent', 'blankParent'] as const),
    ...(['validationPath', 'testPath', 'posts', 'postColumns'] as const),
  ],
  recognises: async ({ path }, isFolder) => !isFolder || (await splitFilesIn(path)) !== undefined,

  async locate(data) {
    const tables = await locateTables(data);
    if (data.posts !== undefined) return { tables, posts: await matching(data.posts, 'posts') };
    if (!data.postColumns && !data.columns?.post_id) return { tables };
    throw new UserError('data.postColumns and data.columns.post_id need a table of posts. Set data.posts.');
  },

  async read(inputs, settings, repairs) {
    const unread = {
      ...((settings.skipLabels === true || settings.labelsApart === true) && {
        label: false as const,
        verdict: false as const,
      }),
      ...(settings.skipLabels && { split: false as const }),
    };
    const names = {
      ...settings.columns,
      ...unread,
      ...(settings.maskNames === false && { author_name: false as const }),
    };
    const pages: MessageTable[] = [];
    for (const [key, paths] of Object.entries(inputs.tables) as [keyof TableFiles, string[]][]) {
      const role =
        key === 'validationPath' || key === 'testPath'
          ? { setting: key, part: HELD_OUT[key] }
          : { setting: 'path' as const, part: key === 'all' ? null : key };
      for (const path of paths) {
        const container = await openTable(path);
        const implied = impliedBy(container.names(layoutOf(settings)), settings, settings.columns);
        const own = overTools(implied, settings);
        const columns = messageColumns(names, inputs.posts !== undefined, own, implied);
        pages.push({ ...(await readPage(container, columns, repairs, layoutOf(own))), ...role, implied });
      }
    }
    const tables = withoutEmpty(pages);
    const implied = Object.assign({}, ...tables.map((table) => table.implied)) as Implied;
    const whole = overTools(implied, settings);
    const posts = await readPosts(
      inputs.posts ?? [],
      { ...settings.postColumns, ...unread },
      whole,
      implied,
      repairs,
    );

    const [first = '', ...others] = Object.values(inputs.tables).flat();
    const tools = [...new Set(tables.flatMap((table) => table.implied.tools))];
    const markup = MARKUP_KEYS.filter((key) => whole[key] && !settings[key]);
    const corpus: Corpus = {
      ...tableCorpus(others.length > 0 ? dirname(first) : first, tables, posts, whole, repairs),
      ...(tools.length > 0 && { tools }),
      ...(markup.length > 0 && { markup: Object.fromEntries(markup.map((key) => [key, true])) }),
    };
    const { place, header } = tables[0]!;
    const columns = messageColumns(names, false, whole, implied);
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

function layoutOf(settings: IngestSettings): Layout {
  return Object.fromEntries(LAYOUT_KEYS.map((key) => [key, settings[key]]));
}

/** Of several pages, some may be empty. */
function withoutEmpty<Page extends Table<string>>(pages: Page[]): Page[] {
  const tables = pages.filter(({ header }) => header.length > 0);
  if (tables.length === 0 && pages.length > 0) throw emptyTable(pages[0]!.file);
  return tables;
}

async function readPosts(
  paths: string[],
  names: IngestSettings['postColumns'],
  settings: IngestSettings,
  implied: Implied,
  repairs: Repairs,
) {
  const columns = postColumns(names, settings, implied);
  const layout = { quoting: settings.quoting };
  const tables = withoutEmpty(
    await inTurn(paths, async (path) => readPage(await openTable(path), columns, repairs, layout)),
  );
  const bare = tables.find(({ found }) => !found.has('text') && !found.has('title'));
  if (bare) throw new UserError(absentColumn(bare.place, 'text', bare.header, columns.remedy('text')));
  return tables;
}
