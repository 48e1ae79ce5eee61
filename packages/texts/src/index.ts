export { findCopies, isStockReply, wordingOf } from './copies.ts';
export { escapeMarkdown } from './markdown.ts';
export { mask } from './mask.ts';
export { plainText, replaceSpans, type Span } from './mask/markup.ts';
export { findNames, indexNames, isOrdinary, type Names } from './mask/names.ts';
export { LINK, USER } from './mask/rule.ts';
export { slipOf, someOf, suggest } from './suggest.ts';
export { textKey } from './text-key.ts';
export { visible, visibleLines } from './visible-text.ts';
