import { visible } from '@threadwise/texts';
import { element, h, type Markup } from '../page/markup.ts';
import { captionOf, type Cell, type Table } from '../table.ts';

export function toHtml(table: Table, synthetic: boolean): Markup {
  const classes = table.columns.map(
    ({ align }, i) => `${align}${table.rows.some((row) => row[i]!.marks) ? '.marked' : ''}`,
  );
  const cell = ({ text, marks, strong }: Cell, i: number) =>
    element(
      `${i === 0 ? 'th' : 'td'}.${classes[i]!}`,
      { scope: i === 0 && 'row' },
      strong ? h('strong', visible(text)) : visible(text),
      marks && h('span.significance', marks),
    );
  const headings = table.columns.map(({ heading }, i) =>
    element(`th.${classes[i]!}`, { scope: 'col' }, visible(heading)),
  );
  return element(
    'figure.table',
    { id: `table-${table.name}` },
    h('figcaption', visible(captionOf(table, synthetic))),
    h(
      'div.scroller',
      h(
        'table',
        h('thead', h('tr', headings)),
        h(
          'tbody',
          table.rows.map((row) => h('tr', row.map(cell))),
        ),
      ),
    ),
    table.notes.length > 0 && h('p.note', visible(table.notes.join(' '))),
  );
}
