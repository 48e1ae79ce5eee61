import { type Labelling, UserError } from '@threadwise/contracts';
import { joinLabel, labelParts } from '@threadwise/labels';
import { compareText } from '@threadwise/lists';
import { labelKey, mergedNames } from '@threadwise/readers';
import { chooseItems, chooseSomeItems } from './choose-items.ts';
import type { Classifier } from './classifier.ts';
import { fingerprintsOf } from './fingerprints.ts';
import type { NewData } from './new-data.ts';
import type { SavedModel } from './saved-model.ts';

/** Newly labelled messages, with what the model says of those that it has not learnt from. */
export interface JudgedBatch {
  items: { thread: string; truth: string; predicted: string; probabilities: Record<string, number> }[];
  /** Null where the model does not know its training items. */
  trainedOn: number | null;
  /** Labelled messages that the model cannot classify. */
  skipped: number;
  /** Those of the batch that the model never gives. They count as its errors. */
  unknownLabels: string[];
}

export async function judgeBatch(
  saved: SavedModel,
  classifier: Classifier,
  data: NewData,
): Promise<JudgedBatch> {
  const { labelling } = saved.space;
  const own = data.threads.labelling!;
  // A batch in which every set has one member looks like one of classes.
  const isOfSingles = own.task === 'single-label' && labelling.task === 'multilabel';
  if ((own.task !== labelling.task && !isOfSingles) || own.targets.join() !== labelling.targets.join()) {
    const describe = ({ task, targets }: Labelling) => [task, ...targets].join(', ');
    throw new UserError(
      `The labels of ${data.source} are read as ${describe(own)}, and the model's are ${describe(labelling)}. Set data.task.`,
    );
  }
  const forest = chooseSomeItems(saved.description, data);
  const { rename, unknown } = renamer(saved);
  const known = await saved.trainedOn();
  const [seen, prints] = [new Set(known), fingerprintsOf(forest)];
  const unseen = forest.items.filter((_, i) => !seen.has(prints[i]!));
  if (unseen.length === 0)
    throw new UserError(
      `The model was trained or chosen on every labelled message of ${data.source}. Give it new ones.`,
    );

  const threads = new Map(forest.messages.map(({ id, thread }) => [id, thread]));
  const truths = new Map(
    unseen.map(({ id, message, label }) => [
      id,
      {
        thread: threads.get(message)!,
        truth: rename(labelParts(own, label), data.threads.corrected!.has(id)),
      },
    ]),
  );
  const items: JudgedBatch['items'] = [];
  for await (const { id, label, probabilities } of classifier.predict({ ...forest, items: unseen }, data))
    items.push({ ...truths.get(id)!, predicted: label, probabilities });
  return {
    items,
    trainedOn: known && forest.items.length - unseen.length,
    skipped: chooseItems(saved.description, data).skipped.length,
    unknownLabels: [...unknown.values()].sort(compareText),
  };
}

/** To the model's spelling of each label, after the merging that its training data had. */
function renamer({ space, description }: SavedModel) {
  const { labelling } = space;
  const ownNames =
    space.kind === 'labels'
      ? space.labels
      : space.kind === 'targets'
        ? space.classes.flat()
        : space.classes.flatMap((label) => labelParts(labelling, label));
  const names = new Map(ownNames.map((name) => [labelKey(name), name]));
  const [merged, unknown] = [mergedNames(description.data), new Map<string, string>()];
  const nameOf = (part: string, isMerged: boolean) => {
    const name = isMerged ? part : (merged.get(labelKey(part)) ?? part);
    const key = labelKey(name);
    return names.get(key) ?? unknown.get(key) ?? unknown.set(key, name).get(key)!;
  };
  return {
    unknown,
    rename: (parts: string[], isMerged: boolean) =>
      joinLabel(
        labelling,
        parts.map((part) => nameOf(part, isMerged)),
      ),
  };
}
