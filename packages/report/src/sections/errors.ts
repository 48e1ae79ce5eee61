import type { Results, WorstError } from '@threadwise/contracts';
import { h } from '../page/markup.ts';
import type { Section } from '../section.ts';
import { counted, fixed } from '../wording.ts';
import { chain, fact } from './examples.ts';

export function errorsSection({ byClass }: Results, errors: WorstError[], withText: boolean): Section | null {
  if (!byClass || errors.length === 0) return null;
  const cards = errors.map((error) =>
    h(
      'article.error',
      h(
        'dl',
        fact('Label', h('dd', error.truth)),
        fact(byClass.system, h('dd.wrong', `✗ ${error.predicted}`)),
        fact("The label's probability", h('dd', `${fixed(100 * error.probability)}%`)),
        fact('Item', h('dd', error.id)),
      ),
      h('ol.chain', chain(error, withText)),
    ),
  );
  return {
    id: 'errors',
    title: 'Worst errors',
    blocks: [
      `These are the test items on which ${byClass.system} is most surely wrong. Often it is the label that is: ` +
        '"threadwise audit" lists such items in every split.',
      { summary: `Show ${counted(errors.length, 'error')}`, folded: [{ markup: h('div', cards) }] },
    ],
  };
}
