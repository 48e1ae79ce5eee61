import type { Control, Input, Results, SystemResult } from '@threadwise/contracts';
import { defineTable, type Table, textColumn } from '../table.ts';
import { wholeLabel } from '../wording.ts';

const READS: Record<Input, string> = {
  single: 'the message alone',
  pair: 'the message and its parent',
  tc: 'the whole chain',
  'tc+t': 'the chain with times',
  'tc+u': 'the chain with local ids',
  'tc+u+t': 'the chain with local ids and times',
};

const SPOILT: Record<Control, string> = {
  'shuffled-authors': 'authors shuffled',
  'shuffled-times': 'times shuffled',
  'no-text': 'no text',
};

function describe({ model, input, control, encoder }: SystemResult, results: Results): string {
  switch (model) {
    case 'majority':
      return `nothing: the commonest ${wholeLabel(results)} in training`;
    case 'random':
      return `nothing: a random ${wholeLabel(results)}`;
    case 'ngram':
      return "the message's character n-grams";
    case 'logistic':
      return "the message's linguistic features and frequent word n-grams";
    case 'fasttext':
      return "the message's words and word n-grams";
    case 'mtl':
      return `a frozen vector of the message, from ${encoder === null ? 'a file' : 'the encoder'}`;
    case 'external':
      return 'unknown: predictions made elsewhere';
    case 'encoder':
      return READS[input!] + (control ? `; a control, with ${SPOILT[control]}` : '');
  }
}

export function systemsTable(results: Results): Table {
  const { systems } = results;
  const encoders = [...new Set(systems.map(({ encoder }) => encoder).filter((name) => name !== null))];
  return defineTable(systems, {
    name: 'systems',
    caption: 'What each system reads',
    columns: [
      textColumn('System', ({ name }) => name),
      textColumn('Reads', (system) => describe(system, results)),
      encoders.length > 1 && textColumn('Encoder', ({ encoder }) => encoder),
    ],
    notes: [
      encoders.length === 1 && `The encoder is ${encoders[0]!}.`,
      systems.some(({ input }) => input?.includes('+u')) &&
        'A local id numbers the authors of a chain in the order in which they first write.',
    ],
  });
}
