export { findCopies, isStockReply } from './copies.ts';
export { mask } from './mask.ts';
export { plainText, replaceSpans, type Span } from './mask/markup.ts';
export { findNames, indexNames, isOrdinary, type Names } from './mask/names.ts';
export { LINK, USER } from './mask/rule.ts';
export { textKey } from './text-key.ts';
