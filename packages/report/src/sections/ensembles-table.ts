import { type Results, SCORE_NAMES } from '@threadwise/contracts';
import { countColumn, defineTable, numberColumn, spreadColumn, type Table, textColumn } from '../table.ts';
import { capitalised } from '../wording.ts';

export function ensemblesTable({ task, systems }: Results): Table {
  return defineTable(
    systems.filter(({ ensemble }) => ensemble),
    {
      name: 'ensembles',
      caption: `${capitalised(SCORE_NAMES[task])} of the reported runs, as their mean and as an ensemble`,
      columns: [
        textColumn('System', ({ name }) => name),
        countColumn('Runs', ({ score }) => score.n),
        spreadColumn('Validation, mean', ({ validationScore }) => validationScore),
        numberColumn('Validation, ensemble', ({ ensemble }) => ensemble!.validationScore),
        spreadColumn('Test, mean', ({ score }) => score),
        numberColumn('Test, ensemble', ({ ensemble }) => ensemble!.score),
      ],
      notes: [
        'An ensemble labels by the mean probabilities of its runs, and takes the time of them all. ' +
          'Decide on validation whether that is worth it.',
      ],
    },
  );
}
