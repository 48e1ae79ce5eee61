import { join } from 'node:path';
import { HISTORY, SELECTION, type Task } from '@threadwise/contracts';
import { readJson, writeJson } from '@threadwise/tables';

/** Keeps the settings of the trials with the best validation score. A tie goes to the earlier trial. */
export const select: Task<{ keep: number }, { histories: string[] }> = async ({ keep }, inputs, out) => {
  const histories = await Promise.all(inputs.histories.map((path) => readJson(path, HISTORY)));
  const best = histories.toSorted((a, b) => b.validationScore - a.validationScore).slice(0, keep);
  const chosen = best.map(({ settings }) => settings);
  await writeJson(join(out, 'selection.json'), SELECTION, { chosen });
};
