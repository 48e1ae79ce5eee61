import { type Control, type Input, MODELS, type Results, type SystemResult } from '@threadwise/contracts';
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

const ABLATED: Record<Control, string> = {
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
    case 'external':
      return 'unknown: predictions made elsewhere';
  }
  if (input) return READS[input] + (control ? `; a control, with ${ABLATED[control]}` : '');
  const { reads, sees = "the message's text" } = MODELS[model];
  return reads === 'vectors'
    ? `a frozen vector of the message, from ${encoder === null ? 'a file' : 'the encoder'}`
    : sees;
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
