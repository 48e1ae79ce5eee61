import type { DataSettings } from '@threadwise/contracts';
import { USER } from '@threadwise/texts';
import { htmlToText } from './html.ts';

export const MARKUP_KEYS = ['html', 'slackMarkup', 'escapedLineEnds'] as const;
export type Markup = Pick<DataSettings, (typeof MARKUP_KEYS)[number]>;

/** From a text as it is written to what a reader sees, in which masking finds names and links. */
export function unmarked({
  html,
  slackMarkup,
  escapedLineEnds,
}: Markup): (text: string, place: string) => string {
  return (text, place) => {
    if (escapedLineEnds) text = text.replace(/(?:\\r)?\\n/g, '\n');
    if (slackMarkup)
      text = text.replace(/<([^<>|\s]+)(?:\|([^<>]*))?>/g, (_, target: string, label = '') =>
        fromSlack(target, label as string),
      );
    return html ? htmlToText(text, place) : text;
  };
}

/** Slack escapes every other angle bracket. */
function fromSlack(target: string, label: string): string {
  if (target.startsWith('@')) return USER;
  if (target.startsWith('#')) return `#${label || 'channel'}`;
  if (target.startsWith('!')) return label || `@${target.slice(1).split('^')[0]!}`;
  if (/^(?:mailto|tel):/.test(target)) return USER;
  return target.includes(label) ? target : `${target} ${label}`;
}
