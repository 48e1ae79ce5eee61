import { join } from 'node:path';
import {
  DATA_SUMMARY,
  ITEMS,
  type Labelling,
  PREDICTIONS,
  type Task,
  UserError,
} from '@threadwise/contracts';
import { joinLabel, labelParts } from '@threadwise/labels';
import { compareText } from '@threadwise/lists';
import {
  type Columns,
  labelKey,
  parseList,
  quote,
  quoteAll,
  readId,
  readTable,
  ruleOf,
} from '@threadwise/readers';
import { readJson, readParquet, writeParquet } from '@threadwise/tables';

export interface ImportPredictionsInputs {
  /** A table of id and label. */
  file: string;
  /** items.test.parquet */
  items: string;
  /** summary.json, for the labels of every split. */
  summary: string;
}

const LABELS = ['labels', 'stance', 'class'];
const PREDICTED = ['label', ...LABELS].flatMap((name) => [`pred_${name}`, `predicted_${name}`]);

/** Beside a column of predictions, one of labels holds the true ones. */
const COLUMNS: Columns<'id' | 'prediction' | 'label'> = {
  rules: {
    id: { required: true, synonyms: ['item_id', ...ruleOf('id').synonyms] },
    prediction: {
      list: true,
      synonyms: ['predictions', 'predicted', 'pred', 'preds', 'y_pred', ...PREDICTED],
    },
    label: { required: true, list: true, synonyms: LABELS, unless: ['prediction'] },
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
  const { splits, labelling } = await readJson(summary, DATA_SUMMARY);
  const classes = Object.values(splits).flatMap((split) =>
    split.labels.flatMap(({ label }) => labelParts(labelling, label)),
  );
  const spellings = new Map(classes.sort(compareText).map((label) => [labelKey(label), label]));
  const wanted = new Set(items.map(({ id }) => id));

  const labels = new Map<string, string>();
  let others = 0;
  for (const { place, cells } of (await readTable(file, COLUMNS, new Map())).records) {
    const id = wanted.has(cells.id) ? cells.id : readId(cells.id, 'id', place);
    if (!wanted.has(id)) {
      others++;
      continue;
    }
    const cell = cells.prediction || cells.label;
    if (cell === '') throw new UserError(`${place}: the label is blank. Predict one for every test item.`);
    const parts = partsOf(cell, labelling, spellings, place).map((part) => {
      const name = spellings.get(labelKey(part));
      if (name !== undefined) return name;
      throw new UserError(
        `${place}: ${quote(part)} is not a label of the data. Use one of ${quoteAll([...spellings.values()])}.`,
      );
    });
    const label = joinLabel(labelling, parts);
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
        'Add a row for each; `threadwise render <pipeline> --json` lists the items with their ids and splits.',
    );
  }
  if (others > 0) context.log(`${file}: ${others} of its rows are not about test items, and are not scored.`);

  const rows = items.map(({ id }) => ({ id, label: labels.get(id)!, probabilities: [] }));
  await writeParquet(join(out, 'predictions.parquet'), PREDICTIONS, rows);
};

function partsOf(
  cell: string,
  { task, targets }: Labelling,
  known: Map<string, string>,
  place: string,
): string[] {
  const whole = task === 'single-label' || known.has(labelKey(cell));
  const parts = whole ? [cell] : (parseList(cell)?.members ?? cell.split(/[,;|]/));
  if (task !== 'multi-target' || parts.length === targets.length) return parts;
  throw new UserError(
    `${place}: ${quote(cell)} does not fit the targets. List a class for each of ${quoteAll(targets)}.`,
  );
}
