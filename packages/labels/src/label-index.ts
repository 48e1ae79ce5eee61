import type { Labelling } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { labelParts } from './label-parts.ts';

/** What F1 is taken of: a class, a member of label sets, or a class of one target. `target` is otherwise 0. */
export interface Class {
  name: string;
  target: number;
}

/** Numbers whole labels, so that scoring an item parses nothing. */
export interface LabelIndex {
  labelling: Labelling;
  /** By target, then by name. */
  classes: Class[];
  /** The known labels, sorted, then the new combinations of their classes in the order met. */
  labels: string[];
  /** The classes of each label. */
  members: number[][];
  /** Adds a new combination if need be. Undefined for a label with an unknown class. */
  numberOf: (label: string) => number | undefined;
}

export function indexLabels(labelling: Labelling, known: Iterable<string>): LabelIndex {
  const targetOf = (part: number) => (labelling.task === 'multi-target' ? part : 0);
  const sorted = [...new Set(known)].sort(compareText);
  const names = Array.from({ length: Math.max(1, labelling.targets.length) }, () => new Set<string>());
  for (const label of sorted) {
    labelParts(labelling, label).forEach((name, part) => names[targetOf(part)]!.add(name));
  }
  const classes = names.flatMap((set, target) =>
    [...set].sort(compareText).map((name) => ({ name, target })),
  );
  const places = names.map(() => new Map<string, number>());
  classes.forEach(({ name, target }, c) => places[target]!.set(name, c));

  const labels: string[] = [];
  const members: number[][] = [];
  const numbers = new Map<string, number>();
  const numberOf = (label: string) => {
    if (!numbers.has(label)) {
      const found = labelParts(labelling, label).map((name, part) => places[targetOf(part)]?.get(name));
      if (!found.every((c) => c !== undefined)) return undefined;
      numbers.set(label, labels.length);
      labels.push(label);
      members.push(found);
    }
    return numbers.get(label);
  };
  sorted.forEach(numberOf);
  return { labelling, classes, labels, members, numberOf };
}
