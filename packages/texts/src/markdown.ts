// Inline syntax, GitHub's maths and mentions, and the parts of a bare address that make it a link.
const SYNTAX = /[\\`*_[\]<>|&~$#@]|:(?=\/\/)|(?<=www)\./gi;

import { visible } from './visible-text.ts';

export function escapeMarkdown(text: string): string {
  return visible(text).replace(SYNTAX, '\\$&');
}
