import { createHash } from 'node:crypto';
import type { Answer } from '../answer.ts';
import type { Chart } from '../charts/chart.ts';
import { toHtml } from '../formats/html.ts';
import type { Block, Link, Section } from '../section.ts';
import { SYNTHETIC_NOTICE } from '../wording.ts';
import { browseExamples } from './example-script.ts';
import { type Content, element, h } from './markup.ts';
import { STYLE } from './style.ts';

export interface Page {
  title: string;
  synthetic: boolean;
  /** What a reader must know before the answer. */
  notice?: string;
  answer: Answer;
  sections: Section[];
  /** To the page that this one is a part of. */
  up?: Link;
  svgs: Map<Chart, string>;
}

const hashSource = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

export function renderPage(page: Page): string {
  const { title, synthetic, notice, answer, sections, up } = page;
  const browsable = sections.some(({ blocks }) =>
    blocks.some((block) => typeof block === 'object' && 'markup' in block),
  );
  const script = browsable && `(${browseExamples.toString()})()`;
  // Nothing can be fetched or sent, and only this style and this script apply.
  const policy = [
    "default-src 'none'",
    `style-src ${hashSource(STYLE)}`,
    `script-src ${script ? hashSource(script) : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const head = h(
    'head',
    element('meta', { charset: 'utf-8' }),
    element('meta', { 'http-equiv': 'Content-Security-Policy', content: policy.join('; ') }),
    element('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('title', title, synthetic && ' (synthetic data)'),
    h('style', { source: STYLE }),
  );
  const body = h(
    'body',
    h(
      'header',
      h('p', 'threadwise report'),
      h('h1', title),
      synthetic && h('div.synthetic', SYNTHETIC_NOTICE),
      notice && h('div.notice', notice),
    ),
    h(
      'nav',
      up && anchor(up),
      [{ id: 'answer', title: 'Answer' }, ...sections].map((to) =>
        anchor({ href: `#${to.id}`, text: to.title }),
      ),
    ),
    h(
      'main',
      element(
        'div.answer',
        { id: 'answer' },
        h('h2', answer.headline),
        answer.paragraphs.map((text) => h('p', text.replaceAll(' ± ', '\u00a0±\u00a0'))),
      ),
      sections.map(({ id, title, blocks }) =>
        element('section', { id }, h('h2', title), renderBlocks(blocks, page)),
      ),
    ),
    script && h('script', { source: script }),
  );
  return `<!doctype html>\n${element('html', { lang: 'en' }, head, body).source}\n`;
}

function anchor({ href, text }: Link): Content {
  return element('a', { href }, text);
}

function renderBlocks(blocks: Block[], page: Page): Content {
  return blocks.map((block) => {
    if (typeof block !== 'object') return block && h('p', block);
    if ('table' in block) return toHtml(block.table, page.synthetic);
    if ('markup' in block) return block.markup;
    if ('links' in block)
      return h(
        'ul',
        block.links.map((link) => h('li', anchor(link))),
      );
    if ('row' in block) return h('div.row', renderBlocks(block.row, page));
    if ('folded' in block) return h('details', h('summary', block.summary), renderBlocks(block.folded, page));
    return h(
      'div.gallery',
      block.charts.map((chart) =>
        element(
          'figure.chart',
          { role: 'img', 'aria-label': `Chart: ${chart.title}` },
          { source: page.svgs.get(chart)! },
        ),
      ),
    );
  });
}
