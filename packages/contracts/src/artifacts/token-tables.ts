import type { TokenTable } from '../format.ts';

/** Each message's text, tokenised once, without special tokens. The rows are in the order of the messages'. */
export const MESSAGE_TOKENS: TokenTable<'id'> = { kind: 'message-tokens', version: 1, column: 'id' };

/** What training and selection read. Sorted by tokens, then label, so that ids and row order play no part. */
export const EXAMPLES: TokenTable<'label'> = { kind: 'examples', version: 1, column: 'label' };

/** What prediction reads: the test items, without their labels. */
export const QUERIES: TokenTable<'id'> = { kind: 'queries', version: 1, column: 'id' };
