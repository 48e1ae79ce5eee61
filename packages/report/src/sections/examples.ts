import type { ExampleThread, ExampleThreads } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { type Content, element, h, type Markup } from '../page/markup.ts';
import { drawNetwork, userClass } from '../page/network.ts';
import type { Section } from '../section.ts';
import { counted, grouped } from '../wording.ts';

type Pair = NonNullable<ExampleThreads['systems']>;

export function examplesSection(threads: ExampleThreads, messageText: boolean): Section | null {
  const { systems, totals, examples } = threads;
  if (!systems) return null;
  const withText = messageText && threads.includesText;
  // Filters go by a label's index, since an attribute does not keep every text as it is.
  const labels = [...new Set(examples.map(({ truth }) => truth))].sort(compareText);
  const cards = examples.map((example) => card(example, systems, labels.indexOf(example.truth), withText));
  return {
    id: 'examples',
    title: 'Examples',
    blocks: [
      `Of ${counted(totals.items, 'test item')}, ${systems.withContext} corrects ${grouped(totals.fixed)} that ` +
        `${systems.withoutContext} gets wrong, and breaks ${grouped(totals.broken)} that it gets right. ` +
        (totals.changedButWrong > 0
          ? `On ${grouped(totals.changedButWrong)} they differ and both are wrong. `
          : '') +
        "A system's answer is the label that most of its reported runs gave.",
      examples.length > 0 &&
        examples.length < totals.fixed + totals.broken &&
        `These ${examples.length} are a sample, and need not be in those proportions.`,
      examples.length > 0 && !withText && 'Message text is left out of this report.',
      examples.length > 0 && { markup: h('div', controls(labels, withText), cards) },
    ],
  };
}

/** Hidden until `browseExamples` brings them to life. */
function controls(labels: string[], withText: boolean): Markup {
  const filter = (name: string, caption: string, options: [value: string | number, text: string][]) =>
    h(
      'label',
      caption,
      element(
        'select',
        { name, autocomplete: 'off' },
        options.map(([value, text]) => element('option', { value }, text)),
      ),
    );
  return element(
    'div.controls',
    { hidden: true },
    filter('effect', 'Context', [
      ['', 'any change'],
      ['fixed', 'corrected it'],
      ['broken', 'broke it'],
    ]),
    filter('truth', 'True label', [['', 'any'], ...labels.map((label, i): [number, string] => [i, label])]),
    h('label', withText ? 'Text or id' : 'Id', element('input', { type: 'search', autocomplete: 'off' })),
    h('div.stepper', h('button', 'Previous'), h('output'), h('button', 'Next')),
  );
}

export function fact(name: string, value: Markup): Markup {
  return h('div', h('dt', name), value);
}

function card(example: ExampleThread, systems: Pair, label: number, withText: boolean): Markup {
  const { id, effect, truth, turns, users } = example;
  const answer = (side: keyof Pair) => {
    const { label, votes, runs } = example[side];
    const right = label === truth;
    return fact(
      `${systems[side]}${runs > 1 ? `, ${votes} of ${runs} runs` : ''}`,
      h(right ? 'dd.correct' : 'dd.wrong', `${right ? '✓' : '✗'} ${label}`),
    );
  };
  const network = drawNetwork(example);
  return element(
    'article.example',
    { 'data-effect': effect, 'data-truth': label },
    h(
      'dl',
      fact('True label', h('dd', truth)),
      answer('withoutContext'),
      answer('withContext'),
      fact('Item', h('dd.searched', id)),
    ),
    h('ol.chain', chain(example, withText)),
    network &&
      h(
        'figure',
        network,
        h(
          'p.note',
          `Who replied to whom, by local id; the target's author is ringed. The chain has ` +
            `${counted(turns!, 'turn')} by ${counted(users!, 'user')}.`,
        ),
      ),
  );
}

export function chain({ claims }: Pick<ExampleThread, 'claims'>, withText: boolean): Content {
  return claims.map(({ depth, localId, minutes, text }, i) => {
    const skipped = i > 0 ? depth - claims[i - 1]!.depth - 1 : 0;
    const isTarget = i === claims.length - 1;
    const about = [
      isTarget ? 'Target' : depth === 0 ? 'Initial claim' : `Reply ${grouped(depth)}`,
      localId !== null && `user ${localId}`,
      minutes !== null && depth > 0 && `after ${duration(minutes)}`,
    ];
    return [
      skipped > 0 && h('li.gap', `${counted(skipped, 'claim')} left out`),
      h(
        isTarget ? 'li.target' : 'li',
        localId !== null && element(`span.user.${userClass(localId)}`, { 'aria-hidden': 'true' }, localId),
        h('span.about', about.filter(Boolean).join(' · ')),
        withText && element('p.searched', { dir: 'auto' }, text),
      ),
    ];
  });
}

function duration(minutes: number): string {
  const parts = [
    [Math.floor(minutes / 1440), 'd'],
    [Math.floor(minutes / 60) % 24, 'h'],
    [minutes % 60, 'min'],
  ] as const;
  return (
    parts
      .filter(([amount]) => amount > 0)
      .map((part) => part.join(' '))
      .join(' ') || 'under a minute'
  );
}
