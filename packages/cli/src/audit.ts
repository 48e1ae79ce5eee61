import { relative } from 'node:path';
import { SINGLE_LABEL, type Split, SPLITS } from '@threadwise/contracts';
import { doubtOf } from '@threadwise/labels';
import { dataOf } from '@threadwise/pipeline';
import { KEY_PREFIX, readCorpus, readCorrections } from '@threadwise/readers';
import { gatherOpinions, type Opinion, type OpinionOptions, readForest, type Run } from '@threadwise/runner';
import { inContext, type InContext } from './context.ts';
import { display } from './display.ts';
import { openRun } from './open-run.ts';
import { counted } from './quantities.ts';
import { observerOf, type StageOptions } from './stages.ts';
import { checkOut, type ListOptions, printList } from './work-list.ts';

export interface AuditOptions extends StageOptions, Pick<OpinionOptions, 'system' | 'subset'> {
  /** 200 by default. */
  count?: number;
  /** Lists the worst errors of the model that `predict` takes, on its validation and test items. It trains no fold. */
  errors?: boolean;
}

export interface Suspect extends InContext {
  id: string;
  /** Where its label stands, relative to the current folder. Null in a format without rows. */
  file: string | null;
  /** As a spreadsheet numbers it, or from 1 in JSON and Parquet. */
  row: number | null;
  split: Split;
  label: string;
  /** The model's label. It is blank if `label` is too rare for any model to have learnt it. */
  suggested: string;
  /** The model's probability for `suggested`. */
  confidence: number;
  /** Its probability for `label`, by which the list is sorted. */
  labelProbability: number;
}

/** The labels of a pipeline's data that are most likely to be wrong, worst first. Those in data.corrections are left out. */
export function audit(name: string, options: AuditOptions = {}): Promise<Suspect[]> {
  return findSuspects(openRun(name, observerOf(options), options.workspace), options);
}

async function findSuspects(run: Run, { count = 200, errors, ...choice }: AuditOptions): Promise<Suspect[]> {
  const { opinions, outcomes } = await gatherOpinions(run, { ...choice, ofModel: errors });
  const source = outcomes.get(dataOf(choice.subset))!.data!;
  const { labelRows = [], labelling = SINGLE_LABEL } = await readCorpus(source, new Map());
  const reviewed = await readCorrections(source, labelling);
  const origins = new Map(labelRows.toReversed().map((origin) => [origin.id, origin]));
  const byId = new Map(opinions.map((opinion) => [opinion.id, opinion]));

  const suspects: Suspect[] = [];
  for (const split of SPLITS) {
    const forest = await readForest(outcomes, split, choice.subset);
    const messages = new Map(forest.messages.map((one) => [one.id, one]));
    for (const { id, message, label } of forest.items) {
      const opinion = byId.get(id);
      const verdict = opinion ? judge(opinion, label, errors) : UNJUDGED;
      if (reviewed.has(id) || verdict.suggested === label || (errors && !opinion)) continue;
      const origin = origins.get(id);
      suspects.push({
        id,
        file: origin ? relative('.', origin.file) : null,
        row: origin?.row ?? null,
        split,
        ...inContext(messages.get(message)!, messages),
        label,
        ...verdict,
      });
    }
  }

  return suspects.sort((a, b) => a.labelProbability - b.labelProbability).slice(0, count);
}

/** No other fold has its label, which is likely misspelt. */
const UNJUDGED = { suggested: '', confidence: 0, labelProbability: 0 };

function judge({ space, probabilities, predicted }: Opinion, label: string, asPredicted = false) {
  const { probability, likeliest } = doubtOf(space, label, probabilities);
  const suggested = asPredicted ? predicted : likeliest;
  return {
    suggested,
    confidence: doubtOf(space, suggested, probabilities).probability,
    labelProbability: probability,
  };
}

export async function printAudit(name: string, options: AuditOptions & ListOptions): Promise<void> {
  checkOut(options);
  const suspects = await findSuspects(openRun(name), options);
  const rounded = (probability: number) => Number(probability.toPrecision(3));
  await printList(
    suspects,
    {
      id: ({ id }) => id,
      file: ({ file }) => file,
      row: ({ row }) => row,
      split: ({ split }) => split,
      context: ({ context }) => context.join('\n\n'),
      text: ({ text }) => text,
      label: ({ label }) => label,
      suggested: ({ suggested }) => suggested,
      corrected: () => '',
      confidence: ({ confidence }) => rounded(confidence),
      label_probability: ({ labelProbability }) => rounded(labelProbability),
      ...(options.subset !== undefined && { subset: () => options.subset! }),
      key: ({ id }) => KEY_PREFIX + id,
    },
    options,
  );
  display.print(
    suspects.length === 0
      ? 'The model agrees with every label.'
      : `Listed ${counted(suspects.length, 'label')}, worst first. Fill in the column "corrected", name the table in data.corrections, and run again.`,
  );
}
