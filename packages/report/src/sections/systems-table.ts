import {
  type Control,
  describeInput,
  layoutOf,
  MODELS,
  type PrefixKind,
  type Results,
  type SystemResult,
} from '@threadwise/contracts';
import { defineTable, type Table, textColumn } from '../table.ts';
import { wholeLabel } from '../wording.ts';

const ABLATED: Record<Control, string> = {
  'shuffled-authors': 'authors shuffled',
  'shuffled-times': 'times shuffled',
  'no-text': 'no text',
};

function describe({ model, input, encoder, members }: SystemResult, results: Results): string {
  switch (model) {
    case 'majority':
      return `nothing: the commonest ${wholeLabel(results)} in training`;
    case 'random':
      return `nothing: a random ${wholeLabel(results)}`;
    case 'external':
      return 'unknown: predictions made elsewhere';
    case 'combined':
      return `the log-odds of ${members!.map(({ name, weight }) => `${name} × ${weight.toFixed(2)}`).join(', ')}, added up`;
  }
  if (input) return describeInput(input);
  const { reads, sees = "the message's text" } = MODELS[model];
  return reads === 'vectors'
    ? `a frozen vector of the message, from ${encoder === null ? 'a file' : 'the encoder'}`
    : sees;
}

export function systemsTable(results: Results): Table {
  const { systems } = results;
  const encoders = [...new Set(systems.map(({ encoder }) => encoder).filter((name) => name !== null))];
  const shows = (kind: PrefixKind) =>
    systems.some(({ input }) => input && layoutOf(input).prefixes.includes(kind));
  return defineTable(systems, {
    name: 'systems',
    caption: 'What each system reads',
    columns: [
      textColumn('System', ({ name }) => name),
      textColumn(
        'Reads',
        (system) =>
          describe(system, results) + (system.control ? `; a control, with ${ABLATED[system.control]}` : ''),
      ),
      encoders.length > 1 && textColumn('Encoder', ({ encoder }) => encoder),
    ],
    notes: [
      encoders.length === 1 && `The encoder is ${encoders[0]!}.`,
      shows('authors') && 'A local id numbers the authors of a chain in the order in which they first write.',
      shows('roles') &&
        'A role marks each message as by the same author as the one to classify, by the author who is answered, or by another.',
    ],
  });
}
