import { join } from 'node:path';
import {
  compareText,
  DATA_SUMMARY,
  ITEMS,
  PREDICTIONS,
  readJson,
  readParquet,
  type Task,
  UserError,
  writeParquet,
} from '@threadwise/contracts';
import { labelKey } from './labels.ts';
import { quote, quoteAll } from './quote.ts';
import type { Columns } from './table/columns.ts';
import { readRecords } from './table/records.ts';
import { readId } from './values.ts';

export interface ImportPredictionsInputs {
  /** A table of id and label. */
  file: string;
  /** items.test.parquet */
  items: string;
  /** summary.json, for the labels of every split. */
  summary: string;
}

type Field = 'id' | 'label';

const COLUMNS: Columns<Field> = {
  rules: {
    id: { required: true, synonyms: ['item_id', 'message_id', 'comment_id', 'post_id', 'tweet_id'] },
    label: {
      required: true,
      synonyms: ['prediction', 'predicted', 'predicted_label', 'pred', 'stance', 'class'],
    },
  },
  remedy: (field) => `Call the right column ${field}.`,
};

/** Turns predictions made elsewhere into the file that a model of ours would give: one row for each test item. */
export const importPredictions: Task<Record<string, never>, ImportPredictionsInputs> = async (
  _,
  { file, items: itemsPath, summary },
  out,
  context,
) => {
  const items = await readParquet(itemsPath, ITEMS);
  const { splits } = await readJson(summary, DATA_SUMMARY);
  const classes = Object.values(splits).flatMap((split) => split.labels.map(({ label }) => label));
  const spellings = new Map(classes.sort(compareText).map((label) => [labelKey(label), label]));
  const wanted = new Set(items.map(({ id }) => id));

  const labels = new Map<string, string>();
  let others = 0;
  for (const { place, cells } of await readRecords(file, COLUMNS, new Map())) {
    const id = readId(cells.id, 'id', place);
    if (!wanted.has(id)) {
      others++;
      continue;
    }
    if (cells.label === '')
      throw new UserError(`${place}: the label is blank. Predict one for every test item.`);
    const label = spellings.get(labelKey(cells.label));
    if (label === undefined) {
      throw new UserError(
        `${place}: ${quote(cells.label)} is not a label of the data. Use one of ${quoteAll([...spellings.values()])}.`,
      );
    }
    if ((labels.get(id) ?? label) !== label) {
      throw new UserError(
        `${place}: ${quote(id)} already has the label ${quote(labels.get(id)!)}. Keep one row.`,
      );
    }
    labels.set(id, label);
  }

  const missing = [...wanted].filter((id) => !labels.has(id));
  if (missing.length > 0) {
    throw new UserError(
      `${file} has no prediction for ${missing.length} of the ${items.length} test items: ${quoteAll(missing, 3)}. ` +
        'Add a row for each; `threadwise render --json` lists the items with their ids and splits.',
    );
  }
  if (others > 0) context.log(`${file}: ${others} of its rows are not about test items, and are not scored.`);

  const rows = items.map(({ id }) => ({ id, label: labels.get(id)!, probabilities: [] }));
  await writeParquet(join(out, 'predictions.parquet'), PREDICTIONS, rows);
};
