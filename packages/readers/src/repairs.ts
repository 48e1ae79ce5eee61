import type { DataSummary } from '@threadwise/contracts';

/** Everything that ingest mends, sets aside or warns of, in the order of the summary. */
export const RULES = {
  'row-above-header':
    'A row above the header is skipped as a title. If it is data, see that the first row names the columns.',
  'nested-replies':
    'A message holds replies that are not read, since their keys are not its own. In a table, set data.replies, and list the keys of both in data.columns.text.',
  'filtered-row': 'A row that data.where, or its tool, rules out is skipped.',
  'spreadsheet-error':
    'A cell that a spreadsheet has replaced by an error, such as #NAME?, is unknown. A message that has lost its text has no label.',
  'repeated-header': 'A row that repeats the header is skipped.',
  'short-row': 'Cells missing from the end of a row are blank.',
  'missing-marker': 'A label that spells a missing value, such as NULL, is blank.',
  'rejected-label': 'A label whose verdict is not among data.verdicts is blank.',
  'empty-list':
    'Where no list has two labels, the task is single-label and an empty list is no label; data.task: multilabel makes it the empty set.',
  'majority-vote':
    'A message whose votes differ gets the commonest class, or each label that most votes have.',
  'tied-votes': 'A message whose votes are tied, on any label or target, has no label.',
  'joined-labels':
    'Labels joined by a comma, a semicolon, a bar or #, which also stand alone, make the task multilabel; data.task: single-label keeps them whole.',
  'unlabelled-file': 'A file that has no label column, among others that have one, is context only.',
  'inferred-parent':
    'In a table with no parent column, a message answers the one before it in its conversation, or its context. If a column holds parents, set data.columns.parent_id.',
  'scoped-id':
    'Where conversations or the files of splits reuse ids, each id gets their name before it, as in train/12.',
  'shared-parent':
    'No message is an initial claim, and most orphans name one absent parent, so they share a split. If that id means no parent, list it in data.noParent.',
  'small-time': 'A time too small to be a date is read as seconds; data.timeUnit sets another unit.',
  'repeated-id': 'Rows that share an id and agree are one message.',
  'conflicting-id':
    'Rows that share an id and disagree are one message, with the longest text and the earliest time; a disputed author or split is blank.',
  'absent-message': 'A message that is named but is not in the data is skipped.',
  'absent-target': 'A label whose message is not in the data is left out.',
  'disordered-context':
    "A row's context is put in order of tweet id, without repeats, the target itself or later tweets.",
  'notice-line': 'A line that holds a notice from Twitter, such as a deletion, and no tweet is skipped.',
  'linked-debate': "A claim that links to another Kialo debate has that debate's title as its text.",
  'repeated-chain':
    'Rows that hold the same chain each stay an item. In a table, data.votes: true makes them votes on one.',
  'restored-parent': 'A tweet is moved under the tweet that it answers.',
  'reattached-orphan': 'A reply whose parent is absent answers its nearest ancestor, or the initial claim.',
  orphan:
    'A reply whose parent is absent is read with nothing above it, and shares a split with its conversation, or else its siblings.',
  'self-reply': 'A message that is its own parent starts a thread.',
  cycle: 'A cycle of replies is cut above its earliest message, which starts a thread.',
  'deleted-author': 'An unknown or deleted author is a new person each time.',
  'missing-time': "A message without a time takes its parent's.",
  'negative-time': 'A message dated before its initial claim is 0 minutes after it.',
  'empty-text': 'A message without text is kept, with an empty text.',
  'repeated-text':
    'In multilabel or multi-target data without replies, items with the same text are one, in the last of their given splits.',
  'conflicting-text':
    'Items with the same text and other labels get every label of their sets, or their commonest classes for the targets.',
  'misspelt-label': "The Brexit Blog Corpus's two misspelt stances are corrected.",
  'unknown-vote': "An annotator's vote for none of MFTC's labels is not counted.",
  'no-majority': 'A tweet to which no moral label is given by half of its annotators has no label.',
  'label-spelling':
    'Labels that differ only in case, spaces or a final full stop take their most frequent spelling in training.',
  'idle-correction': 'A correction of a message that is not among the labelled items changes nothing.',
  'labelled-initial-claim': 'A labelled initial claim is context only; data.targets: all classifies it too.',
  'labelled-inner-reply': 'A labelled reply that has replies is context only, since data.targets is leaves.',
  'inherited-split': "An item without a split takes its thread's.",
  'no-split': 'An item without a split, in a thread with none or several, is left out.',
  'unpooled-item': 'An item of a given split that is replaced but not in data.split.pool is left out.',
  'thread-across-splits':
    'A thread with items in several given splits is left so. Its held-out items are not scored if it has one in training, unless data.scoreOn is all.',
  'text-across-splits':
    'An initial claim that opens threads in several given splits is left so. Unless it is a stock reply, they count as one thread.',
  'copy-of-held-out':
    'Too few held-out items would be left to score, so a training item that copies one of them is left out.',
};

export type RepairKind = keyof typeof RULES;
export type Repairs = Map<RepairKind, number>;

export function count(repairs: Repairs, kind: RepairKind, times = 1): void {
  if (times > 0) repairs.set(kind, (repairs.get(kind) ?? 0) + times);
}

export function listRepairs(repairs: Repairs): DataSummary['repairs'] {
  return (Object.keys(RULES) as RepairKind[])
    .filter((kind) => repairs.has(kind))
    .map((kind) => ({ kind, count: repairs.get(kind)!, rule: RULES[kind] }));
}
