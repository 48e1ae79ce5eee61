import { type Prediction, UserError } from '@threadwise/contracts';
import { className } from './class-name.ts';
import type { TestSet } from './experiment.ts';

/** Scores of different systems compare only if each covers exactly the test items. */
export function joinById(
  rows: readonly Pick<Prediction, 'id' | 'label'>[],
  system: string,
  { ids, index, setAside }: TestSet,
): Int32Array {
  const itemOf = new Map(ids.map((id, item) => [id, item]));
  const refuse = (problem: string) =>
    new UserError(
      `The predictions of the system ${system} ${problem}. Label each test item once, from among ` +
        `${index.classes.map((one) => JSON.stringify(className(one, index))).join(', ')}.`,
    );
  const predicted = new Int32Array(ids.length).fill(-1);
  for (const { id, label } of rows) {
    if (setAside.has(id)) continue;
    const [item, number] = [itemOf.get(id), index.numberOf(label)];
    if (item === undefined) throw refuse(`name ${JSON.stringify(id)}, which is not a test item`);
    if (predicted[item] !== -1) throw refuse(`name the item ${JSON.stringify(id)} twice`);
    if (number === undefined) {
      throw refuse(`give the item ${JSON.stringify(id)} the unknown label ${JSON.stringify(label)}`);
    }
    predicted[item] = number;
  }
  const missing = ids.filter((_, item) => predicted[item] === -1);
  if (missing.length > 0) {
    throw refuse(
      `lack ${missing.length} of the ${ids.length} test items, such as ${JSON.stringify(missing[0])}`,
    );
  }
  return predicted;
}
