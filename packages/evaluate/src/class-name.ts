import type { Class, LabelIndex } from '@threadwise/labels';

export function className({ name, target }: Class, { labelling }: LabelIndex): string {
  return labelling.task === 'multi-target' ? `${labelling.targets[target]!}: ${name}` : name;
}

/** A whole label, for people to read: "pro", "{a, b}" or "Trump: FAVOR, Cruz: NONE". */
export function labelName(label: number, index: LabelIndex): string {
  const names = index.members[label]!.map((c) => className(index.classes[c]!, index)).join(', ');
  return index.labelling.task === 'multilabel' ? `{${names}}` : names;
}
